// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// No worksharing loop begins with a barrier. So one thread may run through several `nowait` loops
// while another waits for it, and each iteration still runs once.
// RUN: %compile-and-run
#include "check.h"

enum { N = 23, LOOPS = 5 };

#define PRAGMA(text) _Pragma(#text)
#define LOOP(number, ...)                                                                          \
  PRAGMA(omp for nowait __VA_ARGS__)                                                               \
  for (int i = 0; i < N + (number); i++)                                                           \
    __atomic_fetch_add(&runs[number][i], 1, __ATOMIC_RELAXED);

int main(void) {
  int runs[LOOPS][N + LOOPS] = {0}, threads = 3;
#pragma omp target map(runs)
  {
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel num_threads(threads)
    {
      EXPECT_EQ(omp_get_num_threads(), threads);
      if (omp_get_thread_num() == 1)
        omp_set_lock(&lock);
#pragma omp barrier
      if (omp_get_thread_num() == 0) {
        omp_set_lock(&lock);
        omp_unset_lock(&lock);
      }
      LOOP(0, schedule(dynamic))
      LOOP(1, schedule(guided, 2))
      LOOP(2, schedule(runtime))
      LOOP(3, schedule(dynamic, 5))
      LOOP(4, schedule(auto))
      if (omp_get_thread_num() == 1)
        omp_unset_lock(&lock);
    }
  }
  for (int loop = 0; loop < LOOPS; loop++)
    for (int i = 0; i < N + LOOPS; i++)
      EXPECT_EQ(runs[loop][i], i < N + loop);
  return finish_on_device();
}
