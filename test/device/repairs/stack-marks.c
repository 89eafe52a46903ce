// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A function's variables survive the end of an array of run-time length, and the calls after it.
// Memory from alloca() survives them too.
// RUN: %compile -Wno-pass-failed && %t
// REQUIRES: passes, amdgpu
// SWEEP: arch, clang
#include "check.h"

#pragma omp begin declare target
__attribute__((noinline)) static int sum_through_stack(int count) {
  volatile int values[16];
  for (int i = 0; i < 16; i++)
    values[i] = i;
  return values[count] + values[count + 1];
}
#pragma omp end declare target

int main(int argc, char **argv) {
  (void)argv;
#pragma omp target parallel num_threads(3)
  {
    volatile int own = 77;
    for (int round = 0; round < argc + 2; round++) {
      int sums[4] = {0};
#pragma omp simd reduction(+ : sums[0 : argc + 1])
      for (int i = 0; i < argc + 3; i++)
        sums[i % 2] += sum_through_stack(i);
      EXPECT(sums[0] == 6 && sums[1] == 10);
    }
    for (int round = 0; round < argc + 2; round++) {
      int *counts = __builtin_alloca(6 * sizeof(int));
      for (int i = 0; i < 6; i++)
        counts[i] = round;
      for (int i = 0; i < argc + 5; i++)
        counts[(i + argc) % 6] += sum_through_stack(i);
      EXPECT(counts[0] == round + 11 && counts[5] == round + 9);
    }
    EXPECT_EQ(own, 77);
  }
  return finish_on_device();
}
