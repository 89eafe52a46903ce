// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Two nowait regions run at once, though they map the same variable, and so do a kernel and copies.
// Each kernel says that it has started, and then runs until the host lets it go.
//
// RUN: %compile-and-run
#include "check.h"

#include <sched.h>

void *llvm_omp_target_alloc_host(size_t size, int device);

enum { N = 1 << 16 };

struct flags {
  int started[2], released;
};

static void start_kernel(struct flags *flags, int index, const int *input, int *output) {
#pragma omp target nowait is_device_ptr(flags) map(to : input[0 : 1]) map(from : output[index : 1])
  {
    __atomic_store_n(&flags->started[index], 1, __ATOMIC_SEQ_CST);
    while (!__atomic_load_n(&flags->released, __ATOMIC_SEQ_CST))
      continue;
    output[index] = *input + index;
  }
}

static void copy_both_ways(int *array, int value) {
  array[N - 1] = value;
#pragma omp target update to(array[0 : N])
  array[N - 1] = 0;
#pragma omp target update from(array[0 : N])
  EXPECT_EQ(array[N - 1], value);
}

int main(void) {
  static int array[N];
  int input = 5, output[2] = {0};
  struct flags *flags = llvm_omp_target_alloc_host(sizeof *flags, omp_get_default_device());
#pragma omp target enter data map(alloc : array)
  // A driver may finish running kernels before it loads one, so the first round only loads it.
  for (int round = 0; round < 2; round++) {
    *flags = (struct flags){.released = round == 0};
    for (int index = 0; index < 2; index++)
      start_kernel(flags, index, &input, output);
    for (int index = 0; index < 2; index++)
      while (!__atomic_load_n(&flags->started[index], __ATOMIC_SEQ_CST))
        sched_yield();
    copy_both_ways(array, round + 1);
    __atomic_store_n(&flags->released, 1, __ATOMIC_SEQ_CST);
#pragma omp taskwait
    EXPECT(output[0] == input && output[1] == input + 1);
    input++;
  }
  return finish_on_device();
}
