// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reductions are right for any grid and in every kind of kernel, on chips with few and with more
// than MAX_SM compute units, and with more teams than clang has records for, as under LLVM's host.
// RUN: %compile-and-run
// RUN: %if simulator %{ env OMPWAVE_SIM_CUS=8 %t && env OMPWAVE_SIM_CUS=400 %t %}
// RUN: %if simulator && clang-19 %{ %under-llvm-19 %t %}
// RUN: %if simulator && clang-22 %{ %under-llvm-22 %t %}
// RUN: %if simulator %{ env OMPWAVE_SIM_STALE_CACHE=1 OMPWAVE_SIM_SEED=3 %t %}
// RUN: %compile-O0-and-run
// SWEEP: wave, clang
// FULL-SWEEP: arch
#include "check.h"

enum { N = 2500 };
static const long SUM = (long)N * (N - 1) / 2;

// All values are negative, so a lane that should not count wins the maximum.
static void reduce_with_threads(int teams, int threads) {
  long sum = 7;
  double most = -1e9;
  char odd = 0;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads)            \
    reduction(+ : sum) reduction(max : most) reduction(^ : odd)
  for (int i = 0; i < N; i++) {
    sum += i;
    most = -2.0 - i > most ? -2.0 - i : most;
    odd ^= (char)(i < 1001);
  }
  EXPECT_EQ(sum, SUM + 7);
  EXPECT_EQ(most, -2);
  EXPECT_EQ(odd, 1);
}

static void reduce_with_teams_alone(int teams) {
  long alone = 0, rows = 0, generic = 0;
#pragma omp target teams distribute num_teams(teams) thread_limit(1) reduction(+ : alone)
  for (int i = 0; i < N; i++)
    alone += i;
#pragma omp target teams distribute num_teams(teams) thread_limit(3) reduction(+ : rows)
  for (int row = 0; row < N / 50; row++) {
#pragma omp parallel for reduction(+ : rows)
    for (int column = 0; column < 50; column++)
      rows += (row * 50) + column;
  }
#pragma omp target teams num_teams(teams) thread_limit(1) reduction(+ : generic)
  {
    omp_set_dynamic(0); // keeps the kernel generic
    generic += omp_get_team_num() + 1;
  }
  EXPECT_EQ(alone, SUM);
  EXPECT_EQ(rows, SUM);
  EXPECT_EQ(generic, (long)teams * (teams + 1) / 2);
}

// Each chunk's reduction keeps its own operator and its own target, whatever the teams do.
static void keep_constructs_apart(void) {
  int most = 0, count = 0, updates = 0;
#pragma omp target teams num_teams(3) thread_limit(70) reduction(+ : most)
#pragma omp distribute parallel for reduction(max : most)
  for (int i = 0; i < N; i++)
    most = omp_get_team_num() + 1;
  EXPECT_EQ(most, 1 + 2 + 3);
#pragma omp target teams num_teams(1) thread_limit(70) map(count)
#pragma omp distribute parallel for reduction(+ : count) num_threads(33) dist_schedule(static, 99)
  for (int i = 0; i < N; i++)
    count++;
  EXPECT_EQ(count, N);
#pragma omp target teams num_teams(3) thread_limit(70) reduction(+ : updates)
#pragma omp parallel
#pragma omp atomic
  updates++;
  EXPECT_EQ(updates, 3 * 70);
}

// The passes keep one in registers, and not the other.
static void reduce_arrays(void) {
  int small[20] = {0};
  short large[250] = {0};
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(70) reduction(+ : small)
  for (int i = 0; i < N; i++)
    small[i % 20]++;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(70) reduction(+ : large)
  for (int i = 0; i < 500; i++)
    large[i % 250]++;
  for (int i = 0; i < 250; i++) {
    EXPECT_EQ(small[i % 20], N / 20);
    EXPECT_EQ(large[i], 2);
  }
}

static float inexact_sum(void) {
  float sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 20 * N; i++)
    sum += 1.0F / (float)(i + 1);
  return sum;
}

int main(void) {
  static const int grids[][2] = {{1, 1}, {1, 100}, {2, 1024}, {3, 33}, {70, 65}, {2100, 2}};
  for (unsigned i = 0; i < sizeof grids / sizeof *grids; i++) {
    reduce_with_threads(grids[i][0], grids[i][1]);
    reduce_with_teams_alone(grids[i][0]);
  }
  keep_constructs_apart();
  reduce_arrays();
  float sum = inexact_sum();
  EXPECT(sum > 11.39F && sum < 11.40F);
  for (int i = 0; i < 3; i++)
    EXPECT(inexact_sum() == sum);
  return finish_on_device();
}
