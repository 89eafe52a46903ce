// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Every schedule runs each iteration once, on the thread that the specification names, for all four
// index types, back to back with nowait, and over empty, downward and near-overflow ranges.
// RUN: %compile-and-run
// RUN: %if full %{ %compile-O0-and-run %}
// FULL-SWEEP: clang
#include "check.h"

#include <limits.h>
#include <stdint.h>

enum { N = 301, THREADS = 70, LOOPS = 11 };
int runs[LOOPS][N], owner[LOOPS][N], last[LOOPS];
#pragma omp declare target(runs, owner, last)

#define PRAGMA(text) _Pragma(#text)
#define LOOP(number, type, base, ...)                                                              \
  PRAGMA(omp for nowait lastprivate(final##number) schedule(__VA_ARGS__))                          \
  for (type i = (base); i < (base) + (type)count; i++) {                                           \
    PRAGMA(omp atomic) runs[number][i - (base)]++;                                                 \
    owner[number][i - (base)] = omp_get_thread_num();                                              \
    final##number = (int)(i - (base));                                                             \
  }

static void run_schedules(int count, int threads, omp_sched_t kind, int chunk) {
#pragma omp target map(to : kind)
  {
    int final0 = -1, final1 = -1, final2 = -1, final3 = -1, final4 = -1, final5 = -1, final6 = -1,
        final7 = -1, final8 = -1, final9 = -1, final10 = -1;
    __builtin_memset(runs, 0, sizeof runs);
    omp_set_schedule(kind, chunk);
#pragma omp parallel num_threads(threads)
    {
      LOOP(0, int, -5, static)
      LOOP(1, unsigned, UINT_MAX - N, static, 3)
      LOOP(2, int64_t, INT64_MAX - N, static, 1)
      LOOP(3, int, INT_MAX - N, static, INT_MAX / 2)
      LOOP(4, int, 0, dynamic)
      LOOP(5, unsigned, 0, monotonic : dynamic, 7)
      LOOP(6, int64_t, 0, guided)
      LOOP(7, uint64_t, UINT64_MAX - N, nonmonotonic : guided, 2)
      LOOP(8, int, 0, runtime)
      LOOP(9, uint64_t, 0, auto)
      LOOP(10, int64_t, 0, dynamic, INT64_MAX)
    }
    int finals[] = {final0, final1, final2, final3, final4, final5,
                    final6, final7, final8, final9, final10};
    __builtin_memcpy(last, finals, sizeof last);
  }
#pragma omp target update from(runs, owner, last)
  for (int loop = 0; loop < LOOPS; loop++) {
    EXPECT_EQ(last[loop], count - 1);
    for (int i = 0; i < N; i++)
      EXPECT_EQ(runs[loop][i], i < count);
  }
  for (int i = 0; i < count; i++) {
    EXPECT(i == 0 ? owner[0][i] == 0 : (unsigned)(owner[0][i] - owner[0][i - 1]) <= 1);
    EXPECT_EQ(owner[1][i], i / 3 % threads);
    EXPECT_EQ(owner[2][i], i % threads);
    EXPECT_EQ(owner[3][i], 0);
    EXPECT_EQ(owner[5][i], owner[5][i / 7 * 7]);
    if (kind == omp_sched_static)
      EXPECT_EQ(owner[8][i], chunk ? i / chunk % threads : owner[0][i]);
  }
}

static void run_other_forms(void) {
  int sum = 0, linear = 5, section = 0, sections = 0, nested = 0;
#pragma omp target parallel num_threads(THREADS) map(sum, linear, section, sections, nested)
  {
#pragma omp for schedule(dynamic, 2) reduction(+ : sum)
    for (int i = 100; i > 0; i -= 3)
      sum += i;
// NOLINTNEXTLINE(readability-redundant-parentheses): they belong to the clause
#pragma omp for linear(linear : 2)
    for (int i = 0; i < N; i++) {
      EXPECT_EQ(linear, 5 + 2 * i);
      linear += 2;
    }
#pragma omp sections lastprivate(section) reduction(+ : sections)
    {
      section = 1, sections += 1;
#pragma omp section
      section = 2, sections += 10;
    }
#pragma omp for schedule(dynamic) reduction(+ : nested)
    for (int i = 0; i < 100; i++) {
#pragma omp parallel for schedule(guided) reduction(+ : nested)
      for (int j = 0; j < i; j++)
        nested++;
    }
  }
  EXPECT_EQ(sum, 1717);
  EXPECT_EQ(linear, 5 + 2 * N);
  EXPECT_EQ(section, 2);
  EXPECT_EQ(sections, 11);
  EXPECT_EQ(nested, 4950);
}

int main(void) {
  run_schedules(N, THREADS, omp_sched_static, 4);
  run_schedules(N, 3, omp_sched_guided, 0);
  run_schedules(N, 1, omp_sched_dynamic, 5);
  run_schedules(9, THREADS, omp_sched_static, 0);
  run_schedules(0, THREADS, omp_sched_auto, 0);
  run_other_forms();
  return finish_on_device();
}
