// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// However a loop's directives are combined or split, each iteration runs once, and lastprivate gets
// the value of the last.
// RUN: %compile -Wno-pass-failed && %t
// RUN: %if full %{ %compile -O0 && %t %}
// RUN: %if full %{ %compile -Wno-pass-failed -O3 -fopenmp-assume-no-nested-parallelism && %t %}
// RUN: %if full %{ %compile -Wno-pass-failed -O3 -fopenmp-target-fast -fopenmp-version=52 && %t %}
#include "check.h"

#define PRAGMA(text) _Pragma(#text)
enum { MOST = 700 };
static int visits[MOST + 1];
static const int lengths[] = {0, 1, 63, 130, MOST};

static void expect_one_visit_each(int n, int line) {
  int wrong = 0;
  for (int i = 0; i <= MOST; i++) {
    wrong += visits[i] != (i < n);
    visits[i] = 0;
  }
  check_equal(wrong, 0, "the number of iterations that did not run once", line);
}

#pragma omp begin declare target
static void visit(int *counts, int i) {
#pragma omp atomic
  counts[i]++;
}
#pragma omp end declare target

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a list of pragmas
// The directives may use `chunk`.
#define LOOP(directives)                                                                           \
  for (int k = 0; k < 5; k++) {                                                                    \
    int n = lengths[k], chunk = lengths[(k + 2) % 5] / 3 + 1;                                      \
    (void)chunk;                                                                                   \
    directives for (int i = 0; i < n; i++) visit(visits, i);                                       \
    expect_one_visit_each(n, __LINE__);                                                            \
  }

#define LAST(directives)                                                                           \
  for (int k = 1; k < 5; k++) {                                                                    \
    int n = lengths[k], chunk = lengths[(k + 2) % 5] / 3 + 1, last = -1, pair[2] = {-1, -1};       \
    (void)chunk;                                                                                   \
    directives for (int i = 0; i < n; i++) {                                                       \
      visit(visits, i);                                                                            \
      last = pair[1] = 3 * i;                                                                      \
    }                                                                                              \
    expect_one_visit_each(n, __LINE__);                                                            \
    EXPECT_EQ(last, 3 * (n - 1));                                                                  \
    EXPECT_EQ(pair[1], 3 * (n - 1));                                                               \
  }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
static void loop_construct(void) {
  LOOP(PRAGMA(omp target teams loop))
  LOOP(PRAGMA(omp target teams num_teams(3)) PRAGMA(omp loop bind(teams)))
  LOOP(PRAGMA(omp target parallel loop))
  LOOP(PRAGMA(omp target parallel num_threads(5)) PRAGMA(omp loop))
}

static void simd_without_threads(void) {
  LAST(PRAGMA(omp target simd lastprivate(last, pair) map(last)))
  LAST(PRAGMA(omp target teams distribute simd num_teams(3) dist_schedule(static, chunk) lastprivate(last, pair) map(last)))
  LAST(PRAGMA(omp target teams distribute simd num_teams(3) thread_limit(64) dist_schedule(static, chunk) lastprivate(last, pair) map(last)))
  LAST(PRAGMA(omp target teams num_teams(3) thread_limit(chunk) map(last)) PRAGMA(omp distribute simd dist_schedule(static, 7) lastprivate(last, pair)))
}

static void schedules(void) {
  LAST(PRAGMA(omp target teams distribute parallel for lastprivate(last, pair) map(last)))
  LAST(PRAGMA(omp target teams distribute parallel for simd num_teams(3) thread_limit(32) dist_schedule(static, chunk) schedule(static, 3) lastprivate(last, pair) map(last)))
  LAST(PRAGMA(omp target teams distribute parallel for num_teams(2) dist_schedule(static) schedule(dynamic, chunk) lastprivate(last, pair) map(last)))
  LAST(PRAGMA(omp target teams distribute parallel for num_teams(2) num_threads(chunk) schedule(guided) lastprivate(last, pair) map(last)))
  LAST(PRAGMA(omp target teams distribute parallel for num_teams(2) if(parallel : n > 100) schedule(static) lastprivate(last, pair) map(last)))
  LAST(PRAGMA(omp target teams distribute parallel for simd num_teams(2) dist_schedule(static, 100) schedule(simd : static, chunk) lastprivate(last, pair) map(last)))
}

static void split(void) {
  LAST(PRAGMA(omp target map(last)) PRAGMA(omp teams num_teams(3)) PRAGMA(omp distribute parallel for dist_schedule(static, chunk) lastprivate(last, pair)))
  LAST(PRAGMA(omp target map(last)) PRAGMA(omp teams distribute parallel for schedule(runtime) num_teams(2) lastprivate(last, pair)))
  LAST(PRAGMA(omp target teams num_teams(1) map(last)) PRAGMA(omp parallel) PRAGMA(omp for schedule(static, chunk) lastprivate(last, pair)))
  LAST(PRAGMA(omp target map(last)) PRAGMA(omp parallel for simd num_threads(chunk) lastprivate(last, pair)))
  LAST(PRAGMA(omp target teams distribute num_teams(3) dist_schedule(static, chunk) lastprivate(last, pair) map(last)))
}
// clang-format on

static void collapsed(void) {
  long i = -1;
  unsigned char j = 0;
#pragma omp target teams distribute parallel for collapse(2) lastprivate(i, j) map(i, j)           \
    num_teams(3)
  for (i = 68; i >= 0; i -= 2)
    for (j = 230; j < 250; j++)
      visit(visits, (int)i * 10 + j - 230);
  expect_one_visit_each(MOST, __LINE__);
  EXPECT_EQ(i, -2);
  EXPECT_EQ(j, 250);

#pragma omp target teams distribute parallel for collapse(2) num_teams(2)
  for (int row = 0; row < 30; row++)
    for (int column = 0; column <= row; column++)
      visit(visits, row * (row + 1) / 2 + column);
  expect_one_visit_each(465, __LINE__);
}

static void loops_in_loops(void) {
#pragma omp target teams loop num_teams(3)
  for (int row = 0; row < 7; row++)
#pragma omp loop bind(thread)
    for (int i = 0; i < 100; i++)
      visit(visits, row * 100 + i);
  expect_one_visit_each(MOST, __LINE__);
}

static void loop_without_calls(void) {
#pragma omp target teams loop num_teams(2)
  for (int i = 0; i < MOST; i++)
    visits[i]++;
  expect_one_visit_each(MOST, __LINE__);
}

static void linear_and_firstprivate(void) {
  int at = 0, table[40], both = 5;
  for (int i = 0; i < 40; i++)
    table[i] = i;
// NOLINTNEXTLINE(readability-redundant-parentheses): clang makes them up for linear
#pragma omp target parallel for linear(at : 2) map(at)
  for (int i = 0; i < MOST / 2; i++) {
    visit(visits, at);
    visit(visits, at + 1);
    at += 2;
  }
  expect_one_visit_each(MOST, __LINE__);
  EXPECT_EQ(at, MOST);

#pragma omp target teams distribute parallel for firstprivate(table, both) num_teams(2)            \
    thread_limit(64)
  for (int i = 0; i < MOST; i++)
    visit(visits, i / 40 * 40 + table[i % 40] + both - 5);
  expect_one_visit_each(MOST, __LINE__);
}

int main(void) {
  loop_construct();
  simd_without_threads();
  schedules();
  split();
  collapsed();
  loops_in_loops();
  loop_without_calls();
  linear_and_firstprivate();
  return finish_on_device();
}
