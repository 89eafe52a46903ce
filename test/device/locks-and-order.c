// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Locks that every thread takes, ordered and doacross loops. A kernel beside them that waits for
// nothing keeps all its threads.
// RUN: %compile-and-run
// RUN: %if simulator && clang-19 %{ %under-llvm-19 %t waiting-only %}
// RUN: %if simulator && clang-22 %{ %under-llvm-22 %t waiting-only %}
// RUN: %compile -O0 && %t %if amdgpu && !passes %{ any-kernel-may-wait %}
// SWEEP: arch
// FULL-SWEEP: clang
#include "check.h"

enum { N = 60, TEAMS = 3 };
static omp_lock_t global_lock;
static int total;
#pragma omp declare target(global_lock, total)

static __attribute__((noinline)) void add_under_lock(int value) {
  if (value % 2)
    omp_set_lock(&global_lock);
  else
    while (!omp_test_lock(&global_lock))
      ;
  total += value;
  omp_unset_lock(&global_lock);
}

static void take_locks(int threads) {
#pragma omp target
  {
    omp_init_lock_with_hint(&global_lock, omp_sync_hint_contended);
    total = 0;
  }
#pragma omp target teams distribute parallel for num_teams(TEAMS) thread_limit(threads)
  for (int i = 1; i <= N; i++) {
    EXPECT_EQ(omp_get_num_threads(), threads);
    add_under_lock(i);
  }
#pragma omp target
  {
    EXPECT_EQ(total, N * (N + 1) / 2);
    omp_nest_lock_t nest;
    int count = 0, size = 0;
    omp_init_nest_lock(&nest);
#pragma omp parallel reduction(+ : size)
    {
      omp_set_nest_lock(&nest);
      EXPECT_EQ(omp_test_nest_lock(&nest), 2);
#pragma omp task if (0) shared(nest)
      EXPECT_EQ(omp_test_nest_lock(&nest), 0);
      omp_unset_nest_lock(&nest);
      count++;
      omp_unset_nest_lock(&nest);
      size++;
    }
    EXPECT(size > 1);
    EXPECT_EQ(count, size);
    EXPECT_EQ(omp_test_nest_lock(&nest), 1);
    omp_unset_nest_lock(&nest);
    omp_destroy_nest_lock(&nest);
  }
}

#define PRAGMA(text) _Pragma(#text)
#define ORDERED_LOOP(chain, type, ...)                                                             \
  PRAGMA(omp for ordered nowait schedule(__VA_ARGS__))                                             \
  for (type i = 0; i < N; i++)                                                                     \
    if (i % 5) {                                                                                   \
      PRAGMA(omp ordered)(chain) = (chain) * 31 + (unsigned)i;                                     \
    }

static void keep_order(int threads) {
  unsigned chains[4] = {0}, expected = 0;
  unsigned grid[N / 4][N / 4] = {0};
#pragma omp target parallel num_threads(threads) map(chains, grid)
  {
    EXPECT_EQ(omp_get_num_threads(), threads);
    ORDERED_LOOP(chains[0], int, static)
    ORDERED_LOOP(chains[1], unsigned, static, 2)
    ORDERED_LOOP(chains[2], long, dynamic, 3)
    ORDERED_LOOP(chains[3], unsigned long, guided)
#pragma omp for ordered(2)
    for (int i = 0; i < N / 4; i++)
      for (int j = 0; j < N / 4; j++) {
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1) depend(sink : i - 1, j + 1)
        grid[i][j] = i && j ? grid[i - 1][j] + grid[i][j - 1] : 1;
#pragma omp ordered depend(source)
      }
  }
  for (unsigned i = 0; i < N; i++)
    expected = i % 5 ? (expected * 31) + i : expected;
  for (int i = 0; i < 4; i++)
    EXPECT_EQ(chains[i], expected);
  EXPECT_EQ(grid[14][14], 40116600); // 28 choose 14
}

int main(int argc, char **argv) {
  // LLVM's host gives a block no more lanes than threads were asked for.
  int is_own_host = argc == 1;
  take_locks(is_own_host ? 5 : 1);
  keep_order(is_own_host ? 7 : 1);
  if (is_own_host) {
#pragma omp target parallel num_threads(100)
    EXPECT_EQ(omp_get_num_threads(), 100);
  }
  return finish_on_device();
}
