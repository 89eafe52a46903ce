// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Target tasks may come from threads that then end, from inside tasks, and before a fork. They keep
// their order with host tasks, and stay apart when the linker folds their functions into one.
//
// RUN: %compile -ffunction-sections -fuse-ld=lld -Wl,--icf=all && %t
// RUN: env OMP_CANCELLATION=true %t
// RUN: env LIBOMP_NUM_HIDDEN_HELPER_THREADS=1 %t
// RUN: env LIBOMP_NUM_HIDDEN_HELPER_THREADS=0 %t
// SWEEP: clang
//
// ThreadSanitizer brings an OMPT tool, under which libomp's own helper threads run target tasks.
// UNSUPPORTED: sanitize-thread
#include "check.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 24, STEPS = 3 };

static void count_up(int *cell) {
  for (int i = 0; i < STEPS; i++) {
#pragma omp target nowait depend(inout : cell[0]) map(cell[0 : 1])
    *cell += !omp_is_initial_device();
  }
}

static void *count_and_wait(void *cell) {
  count_up(cell);
#pragma omp taskwait
  return NULL;
}

static void from_threads(void) {
  pthread_t threads[THREADS];
  int cells[THREADS] = {0};
  for (int i = 0; i < THREADS; i++)
    pthread_create(&threads[i], NULL, count_and_wait, &cells[i]);
  for (int i = 0; i < THREADS; i++) {
    pthread_join(threads[i], NULL);
    EXPECT_EQ(cells[i], STEPS);
  }
}

static void between_host_tasks(int *cell) {
  for (int round = 0; round < 4; round++) {
    count_up(cell);
#pragma omp task depend(inout : cell[0])
    *cell *= 2;
  }
}

static void among_tasks(void) {
  enum { EXPECTED = STEPS * (2 + 4 + 8 + 16) };
  int alone = 0, cells[4] = {0}, nested = 0;
  between_host_tasks(&alone);
#pragma omp taskwait
  EXPECT_EQ(alone, EXPECTED);
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < 4; i++)
    between_host_tasks(&cells[i]);
  for (int i = 0; i < 4; i++)
    EXPECT_EQ(cells[i], EXPECTED);
#pragma omp parallel num_threads(4) // with fewer, libomp 19 can fail a wrong assertion
#pragma omp single
#pragma omp task shared(nested)
  count_up(&nested);
  EXPECT_EQ(nested, STEPS);
}

static int values[8];

__attribute__((noinline)) static void update_in_order(void) {
#pragma omp target update to(values) nowait depend(out : values)
}

__attribute__((noinline)) static void update(void) {
#pragma omp target update to(values) nowait
}

static void with_folded_functions(void) {
#pragma omp target enter data map(to : values)
  update_in_order();
  update_in_order();
#pragma omp taskwait
  values[0] = 7;
  update();
#pragma omp taskwait
#pragma omp target
  EXPECT_EQ(values[0], 7);
}

// The sanitizers' own work at exit does not survive a fork of several threads.
static void before_fork(void) {
#if !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)
  if (fork() == 0) {
    alarm(10);
    exit(3);
  }
  int status = 0;
  wait(&status);
  EXPECT(WIFEXITED(status) && WEXITSTATUS(status) == 3);
#endif
}

int main(void) {
  from_threads();
  among_tasks();
  with_folded_functions();
  from_threads();
  before_fork();
  return finish_on_device();
}
