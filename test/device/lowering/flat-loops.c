// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A combined loop runs as one loop across the grid, and its threads still see a parallel region.
// A schedule that was asked for keeps its meaning.
// REQUIRES: passes
// SWEEP: clang
// RUN: %compile -Rpass=ompwave -Rpass-missed=ompwave 2> remarks && %t
// RUN: %if toolchain %{ FileCheck %s < remarks %}
#include "check.h"

#include <limits.h>

enum { N = 1000 };

static void expect_team(int threads) {
  int runs[N] = {0}, last = -1;
  // CHECK-DAG: flat-loops.c:[[@LINE+1]]:{{.*}} one loop across the grid
#pragma omp target teams distribute parallel for num_teams(3) thread_limit(96)                     \
    num_threads(threads) lastprivate(last) map(runs, last)
  for (int i = 0; i < N; i++) {
    EXPECT_EQ(omp_get_num_threads(), threads);
    EXPECT_EQ(omp_get_level(), 1);
    EXPECT_EQ(omp_in_parallel(), threads > 1);
    EXPECT_EQ(omp_get_team_num() * threads + omp_get_thread_num(), i % (3 * threads));
#pragma omp parallel
    EXPECT_EQ(omp_get_level() * omp_get_num_threads(), 2);
    runs[i]++;
    last = i;
  }
  for (int i = 0; i < N; i++)
    EXPECT_EQ(runs[i], 1);
  EXPECT_EQ(last, N - 1);
}

static double sum_of_inverses(long count) {
  double sum = 0;
  // CHECK-DAG: flat-loops.c:[[@LINE+1]]:{{.*}} keeps its own total
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (long i = 1; i <= count; i++)
    sum += 1.0 / (double)i;
  return sum;
}

static void expect_steps(int first, int end, int step) {
  long sum = 0, expected = 0;
#pragma omp target teams reduction(+ : sum)
  // CHECK-DAG: flat-loops.c:[[@LINE+1]]:{{.*}} one loop across the grid
#pragma omp distribute parallel for reduction(+ : sum)
  for (int i = first; i < end; i += step)
    sum += i;
  for (long i = first; i < end; i += step)
    expected += i;
  EXPECT_EQ(sum, expected);
}

static void expect_schedules(void) {
  // CHECK-DAG: flat-loops.c:[[@LINE+1]]:{{.*}} it has a dist_schedule clause
#pragma omp target teams distribute parallel for num_teams(3) dist_schedule(static, 7)
  for (int i = 0; i < N; i++)
    EXPECT_EQ(omp_get_team_num(), i / 7 % 3);

  // CHECK-DAG: flat-loops.c:[[@LINE+1]]:{{.*}} its schedule has chunks
#pragma omp target teams distribute parallel for num_teams(1) thread_limit(64) schedule(static, 4)
  for (int i = 0; i < 64; i++)
    EXPECT_EQ(omp_get_thread_num(), i / 4);
}

int main(void) {
  expect_team(1);
  expect_team(37);
  expect_team(96);
  EXPECT(sum_of_inverses(20000) == sum_of_inverses(20000));
  EXPECT(sum_of_inverses(0) == 0);
  expect_steps(5, 5, 1);
  expect_steps(-700, 900, 7);
  expect_steps(INT_MAX - 300, INT_MAX, 1);
  expect_schedules();
  return finish_on_device();
}
