// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// critical with names and hints, single with copyprivate, masked and flush, all with full teams.
// RUN: %compile-and-run
// RUN: %compile-O0-and-run
// FULL-SWEEP: clang
#include "check.h"

enum { THREADS = 70 };

static void exclude(int teams) {
  int plain = 0, named = 0;
#pragma omp target teams num_teams(teams) thread_limit(THREADS) map(plain, named)
#pragma omp parallel
  {
#pragma omp critical
    plain++;
    if (omp_get_thread_num() % 10 == 0) {
#pragma omp critical(outer) hint(omp_sync_hint_uncontended)
#pragma omp critical(inner)
      named++;
    }
  }
  EXPECT_EQ(plain, teams * THREADS);
  EXPECT_EQ(named, teams * THREADS / 10);
}

static void broadcast(void) {
  char letter = 0;
  double values[40] = {0};
#pragma omp single copyprivate(letter, values)
  {
    letter = 'x';
    for (int i = 0; i < 40; i++)
      values[i] = i;
  }
  EXPECT_EQ(letter, 'x');
  for (int i = 0; i < 40; i++)
    EXPECT_EQ(values[i], i);
}

static void run_on_one_thread(void) {
  int singles = 0, masked = -1;
#pragma omp target parallel num_threads(THREADS) map(singles, masked)
  {
    for (int i = 0; i < 3; i++) {
#pragma omp single nowait
#pragma omp atomic
      singles++;
    }
#pragma omp masked filter(65)
    masked = omp_get_thread_num();
    broadcast();
  }
  EXPECT_EQ(singles, 3);
  EXPECT_EQ(masked, 65);
#pragma omp target
  {
    broadcast();
#pragma omp parallel num_threads(3)
    broadcast();
  }
}

// The two threads are in different waves.
static void hand_over(void) {
  int data = 0, ready = 0;
#pragma omp target parallel num_threads(THREADS) map(data, ready)
  if (omp_get_thread_num() == THREADS - 1) {
    data = 42;
#pragma omp flush
#pragma omp atomic write
    ready = 1;
  } else if (omp_get_thread_num() == 0) {
    for (int seen = 0; !seen;) {
#pragma omp atomic read
      seen = ready;
    }
#pragma omp flush
    EXPECT_EQ(data, 42);
  }
}

int main(void) {
  exclude(1);
  exclude(3);
  run_on_one_thread();
  hand_over();
  return finish_on_device();
}
