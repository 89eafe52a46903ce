// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// No copy waits for a kernel that has nothing to do with it, although another copy does. The kernel
// ends only when the host has made its copies.
// REQUIRES: amdgpu
// RUN: %compile-and-run
#include "check.h"

#include <unistd.h>

void *llvm_omp_target_alloc_host(size_t size, int device);

enum { LARGE = 1 << 16, RUNNING = 1, MAY_END = 2 };

static int other[LARGE], first[LARGE], second[LARGE];

static void run_until_told(int *state) {
  __atomic_store_n(state, RUNNING, __ATOMIC_SEQ_CST);
  double end = omp_get_wtime() + 10;
  while (__atomic_load_n(state, __ATOMIC_SEQ_CST) != MAY_END && omp_get_wtime() < end) {
  }
  EXPECT(omp_get_wtime() < end);
}

static void copy_meanwhile(int *state, int *buffer, int device) {
  while (__atomic_load_n(state, __ATOMIC_SEQ_CST) != RUNNING)
    usleep(1000);
  usleep(50000); // for the copies behind the kernel to be queued
#pragma omp target update to(other)
#pragma omp target update from(other)
  EXPECT_EQ(omp_target_memcpy(buffer, buffer, LARGE, LARGE, 0, device, device), 0);
  __atomic_store_n(state, MAY_END, __ATOMIC_SEQ_CST);
}

int main(void) {
  int device = omp_get_default_device();
  int *state = llvm_omp_target_alloc_host(sizeof *state, device);
  int *buffer = omp_target_alloc(sizeof other, device);
#pragma omp target enter data map(to : other, second)

  *state = 0;
  int result = 0;
#pragma omp target nowait map(from : result) is_device_ptr(state)
  {
    run_until_told(state);
    result = 1;
  }
  copy_meanwhile(state, buffer, device);
#pragma omp taskwait
  EXPECT_EQ(result, 1);

  *state = 0;
#pragma omp target nowait map(from : first) map(always, from : second) is_device_ptr(state)
  {
    run_until_told(state);
    first[LARGE - 1] = second[LARGE - 1] = 1;
  }
  copy_meanwhile(state, buffer, device);
#pragma omp taskwait
  EXPECT(first[LARGE - 1] == 1 && second[LARGE - 1] == 1);

  // Copies of both directions wait behind the kernel of another task.
  *state = 0;
  first[0] = 5;
#pragma omp target nowait depend(out : second) is_device_ptr(state)
  {
    run_until_told(state);
    second[0] = 2;
  }
#pragma omp target nowait depend(inout : second) map(first)
  first[0] += second[0];
  copy_meanwhile(state, buffer, device);
#pragma omp taskwait
  EXPECT_EQ(first[0], 7);
  return finish_on_device();
}
