// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A thread may wait for another in a loop of the program's own. Loops that only retry keep their
// lanes.
// REQUIRES: passes
// RUN: %compile-and-run && env -u OMPWAVE_CHECK %t flush
// RUN: %compile -O0 -D_GLIBCXX_ASSERTIONS && %t && env -u OMPWAVE_CHECK %t flush
// SWEEP: clang
#include "check.h"

#include <atomic>

enum { THREADS = 4, MANY = 100 };

static void take_turns() {
  int turn = 0, order[THREADS], count = 0;
#pragma omp target parallel num_threads(THREADS) map(turn, order, count)
  {
    const int me = THREADS - 1 - omp_get_thread_num();
    for (int seen = -1; seen != me;) {
#pragma omp atomic read acquire
      seen = turn;
    }
    order[count++] = me;
#pragma omp atomic write release
    turn = me + 1;
  }
  EXPECT(count == THREADS && order[0] == 0 && order[THREADS - 1] == THREADS - 1);
}

// Old codes do this. It is a race by today's specification, so it runs apart, with no check for
// one.
static void wait_with_flush() {
  int flag = 0, seen = 0;
#pragma omp target map(flag, seen)
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 1) {
    flag = 1;
#pragma omp flush
  } else {
    while (flag == 0) {
#pragma omp flush
    }
    seen = omp_get_num_threads();
  }
  EXPECT_EQ(seen, 2);
}

static void lock(std::atomic<int> &word) {
  int expected = 0;
  while (!word.compare_exchange_weak(expected, 1))
    expected = 0;
}

static void own_locks() {
  int words[2] = {0}, counts[2] = {0};
#pragma omp target teams distribute parallel for map(words, counts)
  for (int i = 0; i < MANY; i++) {
    while (__atomic_exchange_n(&words[0], 1, __ATOMIC_ACQUIRE) != 0) {
    }
    counts[0]++;
    __atomic_store_n(&words[0], 0, __ATOMIC_RELEASE);
  }
#pragma omp target teams distribute parallel for map(words, counts)
  for (int i = 0; i < MANY; i++) {
    auto &word = reinterpret_cast<std::atomic<int> &>(words[1]);
    lock(word);
    counts[1]++;
    word = 0;
  }
  EXPECT(counts[0] == MANY && counts[1] == MANY);
}

static void wait_for_all() {
  int done[THREADS] = {0}, count = 0;
#pragma omp target parallel num_threads(THREADS) map(done, count)
  {
    const int me = omp_get_thread_num();
    for (int j = omp_get_num_threads() - 1 - me, k = 0; k < j;)
      k += __atomic_load_n(&done[k], __ATOMIC_ACQUIRE) != 0 ? 1 : 0;
    count++;
    __atomic_store_n(&done[omp_get_num_threads() - 1 - me], 1, __ATOMIC_RELEASE);
  }
  EXPECT_EQ(count, THREADS);
}

static void wait_under_critical() {
  int ready[THREADS + 1] = {1};
#pragma omp target parallel num_threads(THREADS) map(ready)
  {
    const int me = omp_get_thread_num();
    for (int seen = 0; seen == 0;) {
#pragma omp critical
      seen = ready[me];
    }
#pragma omp critical
    ready[me + 1] = ready[me] + 1;
  }
  EXPECT_EQ(ready[THREADS], THREADS + 1);
}

static void wait_through_a_pointer() {
  int ready[THREADS + 1] = {1};
#pragma omp target map(ready)
  {
    struct {
      int *flags;
    } queue = {ready};
#pragma omp parallel num_threads(THREADS)
    {
      const int me = omp_get_thread_num();
      int seen = 0;
      while (seen == 0) {
#pragma omp atomic read seq_cst
        seen = queue.flags[me];
      }
#pragma omp atomic write seq_cst
      queue.flags[me + 1] = seen + 1;
    }
  }
  EXPECT_EQ(ready[THREADS], THREADS + 1);
}

static void teams_take_turns() {
  int turn = 0, threads = 0;
#pragma omp target teams num_teams(2) thread_limit(MANY) map(turn, threads)
#pragma omp parallel num_threads(MANY)
  {
    if (omp_get_thread_num() == 0)
      while (__atomic_load_n(&turn, __ATOMIC_ACQUIRE) != omp_get_team_num()) {
      }
#pragma omp barrier
#pragma omp atomic
    threads++;
#pragma omp barrier
#pragma omp master
    __atomic_store_n(&turn, omp_get_team_num() + 1, __ATOMIC_RELEASE);
  }
  EXPECT_EQ(threads, 2 * MANY);
}

static void only_retries() {
  int most = 0, next = 0, jobs = 0, table[2 * MANY] = {0}, threads = 0;
  double product = 1;
#pragma omp target parallel num_threads(MANY) map(most, next, jobs, table, product, threads)
  {
    const int me = omp_get_thread_num();
    for (int old = 0; old < me && !__atomic_compare_exchange_n(&most, &old, me, true, 0, 0);) {
    }
    while (__atomic_fetch_add(&next, 1, __ATOMIC_RELAXED) < MANY) {
    }
    for (int slot = me / 2; !__sync_bool_compare_and_swap(&table[slot], 0, 1);)
      slot++;
    for (int job = 0; job < 3 * MANY;) {
#pragma omp critical
      job = jobs++;
    }
#pragma omp atomic
    product *= me == 0 ? 2 : 1;
    if (me == 0)
      threads = omp_get_num_threads();
  }
  EXPECT(threads == MANY && most == MANY - 1 && product == 2);
}

int main(int argc, char ** /*argv*/) {
  if (argc > 1) {
    wait_with_flush();
    return finish_on_device();
  }
  take_turns();
  own_locks();
  wait_for_all();
  wait_under_critical();
  wait_through_a_pointer();
  teams_take_turns();
  only_retries();
  return finish_on_device();
}
