// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A callee in another file sees what was stored in a variable that OpenMPOpt moved to the stack.
// RUN: %offload -O2 -DCALLEE -c %s -o callee.o
// RUN: %offload -O2 %s callee.o -o %t && %t
// SWEEP: clang
#pragma omp begin declare target
int sum_of(const int *values, int count);
#pragma omp end declare target

#ifdef CALLEE
__attribute__((noinline)) int sum_of(const int *values, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++)
    sum += values[i];
  return sum;
}
#else
#include "check.h"

static int sum_of_three(int first, int count) {
  int values[3] = {first, first + 1, first + 2};
  return sum_of(values, count);
}

int main(int argc, char **argv) {
  (void)argv;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 5; i++)
    EXPECT_EQ(sum_of_three(i, argc + 2), 3 * i + 3);
  return finish_on_device();
}
#endif
