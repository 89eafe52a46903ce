// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A kernel that asks for the largest team runs, however many registers it and its task take.
// REQUIRES: amdgpu
// RUN: %compile-and-run
#include "check.h"

enum { LIVE = 56, THREADS = 1024 };
static double values[THREADS + LIVE], sums[2];

#pragma omp begin declare target
__attribute__((always_inline)) static double busy(const volatile double *from) {
  double live[LIVE];
#pragma unroll
  for (int i = 0; i < LIVE; i++)
    live[i] = from[i];
  double sum = from[0];
#pragma unroll
  for (int i = 0; i < LIVE; i++)
    sum += live[i] * from[1];
  return sum;
}
#pragma omp end declare target

int main(void) {
  for (int i = 0; i < THREADS + LIVE; i++)
    values[i] = 1;
#pragma omp target parallel num_threads(THREADS) map(values, sums)
  {
    const int thread = omp_get_thread_num();
    if (thread < 2) {
      sums[thread] = busy(values + thread);
#pragma omp taskloop num_tasks(1)
      for (int i = 0; i < 2; i++)
        sums[thread] += busy(values + thread + i);
    }
  }
  EXPECT(sums[0] == 3 * (LIVE + 1));
  return finish_on_device();
}
