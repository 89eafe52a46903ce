// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reductions as applications write them, where the team's and the region's clauses need not match.
// RUN: %compile -Wno-pass-failed && %t
// RUN: %if full %{ %compile -O0 && %t %}
// TIMEOUT: 300
#include "check.h"

enum { N = 1000, SUM = N * (N - 1) / 2, ROWS = 10, COLUMNS = N / ROWS };

static void mixed_types(void) {
  char any = 0;
  unsigned char bits = 0;
  short least = 9999;
  _Bool all = 1;
  float most = -1;
  double sum = 0.5;
  long product = 3;
#pragma omp target teams distribute parallel for num_teams(3) thread_limit(96) reduction(|| : any) \
    reduction(^ : bits) reduction(min : least) reduction(&& : all) reduction(max : most)           \
    reduction(+ : sum) reduction(* : product)
  for (int i = 0; i < N; i++) {
    any = any || i == 777;
    bits ^= i == 5 || i == 900 ? i : 0;
    least = 2000 - i < least ? (short)(2000 - i) : least;
    all = all && i != 313;
    most = (float)i > most ? (float)i : most;
    sum += i;
    product *= i % 100 ? 1 : 2;
  }
  EXPECT(any && !all && bits == ((5 ^ 900) & 255) && least == 1001 && most == N - 1);
  EXPECT(sum == SUM + 0.5 && product == 3072);
}

// On both sides of what a thread can keep between chunks.
static void arrays(void) {
  int bins[64] = {0};
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(70) reduction(+ : bins)
  for (int i = 0; i < N; i++)
    bins[i % 50]++;
  EXPECT(bins[0] == 20 && bins[49] == 20 && bins[63] == 0);

  double wide[40] = {0}, *section = wide;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(70)                     \
    reduction(+ : section[2 : 33])
  for (int i = 0; i < N; i++)
    section[2 + i % 20]++;
  EXPECT(wide[1] == 0 && wide[2] == 50 && wide[21] == 50 && wide[22] == 0);

  char flags[12] = {0};
  short grid[2][5] = {{0}};
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(70)                     \
    reduction(| : flags) reduction(+ : grid)
  for (int i = 0; i < 990; i++) {
    flags[i % 7] |= (char)(1 << i / 200);
    grid[i % 2][i % 5]++;
  }
  EXPECT(flags[0] == 31 && flags[6] == 31 && grid[0][0] == 99 && grid[1][4] == 99);
}

struct place {
  float value;
  short index;
};
#pragma omp declare reduction(lowest : struct place : omp_out =                                    \
                                  omp_in.value < omp_out.value ? omp_in : omp_out)                 \
    initializer(omp_priv = omp_orig)

static void location_of_minimum(void) {
  struct place best = {1e9F, -1};
#pragma omp target teams distribute parallel for num_teams(5) thread_limit(33)                     \
    reduction(lowest : best)
  for (int i = 0; i < N; i++)
    if ((float)((i - 617) * (i - 617)) < best.value)
      best = (struct place){(float)((i - 617) * (i - 617)), (short)i};
  EXPECT_EQ(best.index, 617);
}

static void atomics_on_the_teams_variable(void) {
  int sum = 0;
#pragma omp target teams num_teams(3) reduction(+ : sum)
#pragma omp distribute parallel for
  for (int i = 0; i < N; i++)
#pragma omp atomic
    sum += i;
  EXPECT_EQ(sum, SUM);
}

static void atomics_beside_a_reduction(void) {
  int sum = 0, count = 0;
#pragma omp target teams num_teams(3) reduction(+ : sum, count)
#pragma omp distribute parallel for reduction(+ : sum)
  for (int i = 0; i < N; i++) {
    sum += i;
#pragma omp atomic
    count++;
  }
  EXPECT_EQ(sum, SUM);
  EXPECT_EQ(count, N);
}

static void other_variable_in_the_region(void) {
  int count = 0, sums[3] = {0};
#pragma omp target teams num_teams(1) reduction(+ : count)
#pragma omp distribute parallel for reduction(+ : sums)
  for (int i = 0; i < N; i++) {
    sums[1] += i;
#pragma omp critical
    count++;
  }
  EXPECT_EQ(sums[1], SUM);
  EXPECT_EQ(count, N);
}

static void two_loops_in_a_region(void) {
  long sum = 0, most = 0;
#pragma omp target teams num_teams(3) reduction(+ : sum, most)
#pragma omp parallel
  {
#pragma omp for reduction(+ : sum) nowait
    for (int i = 0; i < N; i++)
      sum += i;
#pragma omp for reduction(max : most)
    for (int i = 0; i < N; i++)
      most = i > most ? i : most;
  }
  EXPECT_EQ(sum, 3 * SUM);
  EXPECT_EQ(most, 3 * (N - 1));
}

static void result_read_in_the_region(void) {
  int sum = 0, wrong = 0;
#pragma omp target parallel num_threads(100) map(sum) reduction(+ : wrong)
  for (int step = 1; step <= 3; step++) {
#pragma omp for reduction(+ : sum)
    for (int i = 0; i < N; i++)
      sum += i;
    wrong += sum != step * SUM;
#pragma omp barrier
  }
  EXPECT_EQ(wrong, 0);
  EXPECT_EQ(sum, 3 * SUM);
}

static void norm_of_rows(void) {
  double norm = 0, rows[ROWS];
#pragma omp target teams distribute num_teams(4) reduction(max : norm)
  for (int row = 0; row < ROWS; row++) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < COLUMNS; i++)
      sum += row * i;
    rows[row] = sum;
    norm = sum > norm ? sum : norm;
  }
  EXPECT_EQ(norm, 9 * 4950);
  EXPECT_EQ(rows[3], 3 * 4950);
}

static void at_three_levels(void) {
  long sum = 7;
#pragma omp target teams distribute num_teams(70) thread_limit(8) reduction(+ : sum)
  for (int row = 0; row < 100; row++)
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < 5; i++)
#pragma omp simd reduction(+ : sum)
      for (int j = 0; j < 2; j++)
        sum += row * 10 + i * 2 + j;
  EXPECT_EQ(sum, SUM + 7);
}

static void two_distribute_loops(void) {
  int sum = 0, count = 0;
#pragma omp target teams num_teams(3) reduction(+ : sum, count)
  {
#pragma omp distribute parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++)
      sum += i;
#pragma omp distribute parallel for reduction(+ : count) num_threads(3)
    for (int i = 0; i < N; i++)
      count++;
  }
  EXPECT_EQ(sum, SUM);
  EXPECT_EQ(count, N);
}

#define PRAGMA(text) _Pragma(#text)
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a list of pragmas
#define SUM_UNDER(directives)                                                                      \
  for (int n = 0; n <= N; n = n * 37 + 3) {                                                        \
    int sum = 1;                                                                                   \
    directives for (int i = 0; i < n; i++) sum += i;                                               \
    EXPECT_EQ(sum, 1 + n * (n - 1) / 2);                                                           \
  }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
static void each_directive(void) {
  SUM_UNDER(PRAGMA(omp target teams loop reduction(+ : sum)))
  SUM_UNDER(PRAGMA(omp target teams distribute simd reduction(+ : sum)))
  SUM_UNDER(PRAGMA(omp target teams distribute simd thread_limit(64) reduction(+ : sum)))
  SUM_UNDER(PRAGMA(omp target simd reduction(+ : sum)))
  SUM_UNDER(PRAGMA(omp target parallel loop reduction(+ : sum)))
  SUM_UNDER(PRAGMA(omp target teams distribute parallel for num_teams(2) if(parallel : n < 9) reduction(+ : sum)))
  SUM_UNDER(PRAGMA(omp target teams distribute parallel for num_teams(2) num_threads(n / 2 + 1) dist_schedule(static, 9) schedule(dynamic, 2) reduction(+ : sum)))
  SUM_UNDER(PRAGMA(omp target teams distribute parallel for num_teams(2) thread_limit(1) dist_schedule(static, 9) reduction(+ : sum)))
}
// clang-format on

int main(void) {
  mixed_types();
  arrays();
  location_of_minimum();
  atomics_on_the_teams_variable();
  atomics_beside_a_reduction();
  other_variable_in_the_region();
  two_loops_in_a_region();
  result_read_in_the_region();
  norm_of_rows();
  at_three_levels();
  two_distribute_loops();
  each_directive();
  return finish_on_device();
}
