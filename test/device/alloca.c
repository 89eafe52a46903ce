// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Memory from alloca() lies on the thread's stack, apart from its other variables, at any depth.
// REQUIRES: passes, simulator
// UNSUPPORTED: clang-19
// RUN: %compile && env LIBOMPTARGET_STACK_SIZE=100K %t
// RUN: %compile -O0 && env LIBOMPTARGET_STACK_SIZE=100K %t
// SWEEP: arch
#include "check.h"

#pragma omp begin declare target
static void descend(int depth, int length) {
  volatile int *first = __builtin_alloca(length * sizeof(int));
  volatile int *second = __builtin_alloca_with_align(length * sizeof(int), 512);
  for (int i = 0; i < length; i++) {
    first[i] = depth + i;
    second[i] = depth - i;
  }
  if (depth > 0)
    descend(depth - 1, length + 1);
  for (int i = 0; i < length; i++)
    EXPECT(first[i] == depth + i && second[i] == depth - i);
}
#pragma omp end declare target

int main(void) {
#pragma omp target parallel num_threads(5)
  descend(4, 20 + omp_get_thread_num());
  return finish_on_device();
}
