// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A constant num_threads or thread_limit is met in generic kernels, and in those that wait.
// REQUIRES: passes
// With clang 19 for NVIDIA, omp_alloc takes 188 registers, which leave room for 256 lanes.
// UNSUPPORTED: nvptx && clang-19
// RUN: %compile-and-run
// RUN: %if amdgpu %{ %compile-O0-and-run %} %else %{ %compile -O0 %}
// SWEEP: clang
#include "check.h"

#pragma omp begin declare target
// No kernel that calls it is converted to SPMD.
static void stay_generic(void) {
  omp_free(omp_alloc(4, omp_default_mem_alloc), omp_null_allocator);
}

static int count_in_critical(void) {
  int count = 0;
#pragma omp parallel
#pragma omp critical
  count++;
  return count;
}
#pragma omp end declare target

static void generic_kernels(void) {
  int counts[4] = {0};
#pragma omp target teams num_teams(1) thread_limit(100) map(counts)
  {
    stay_generic();
    counts[0] = count_in_critical();
  }
#pragma omp target teams num_teams(1) thread_limit(256) map(counts)
  {
    stay_generic();
    counts[1] = count_in_critical();
  }
#pragma omp target map(counts)
  {
    stay_generic();
#pragma omp parallel num_threads(3)
#pragma omp atomic
    counts[2]++;
#pragma omp parallel num_threads(300)
#pragma omp atomic
    counts[3]++;
  }
  EXPECT(counts[0] == 100 && counts[1] == 256 && counts[2] == 3 && counts[3] == 300);
}

static void kernels_that_wait(void) {
  int counts[3] = {0};
#pragma omp target map(counts)
  {
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel num_threads(12)
    {
      omp_set_lock(&lock);
      counts[0]++;
      omp_unset_lock(&lock);
    }
  }
#pragma omp target parallel num_threads(16) map(counts)
  {
#pragma omp critical
    counts[1]++;
#pragma omp for ordered
    for (int i = 0; i < 20; i++)
#pragma omp ordered
      counts[2] += counts[2] == i;
  }
  EXPECT(counts[0] == 12 && counts[1] == 16 && counts[2] == 20);
}

int main(void) {
  generic_kernels();
  kernels_that_wait();
  return finish_on_device();
}
