// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A region calls an `indirect` function of a shared library, through a pointer that it captures.
// NVIDIA's driver keeps modules apart, so there the program stops and says so.
//
// RUN: %offload -O2 -shared -fPIC -DLIBRARY %s -o libsum.so
// RUN: %compile ./libsum.so
// RUN: %if amdgpu %{ %t %} %else %{ not %t 2>&1 | FileCheck %s %}
// CHECK: cannot call an indirect function of another library on this device
// SWEEP: wave, clang
// FULL-SWEEP: arch
#ifdef LIBRARY
// It needs many more registers than the kernel that calls it.
int sum_of_squares(int seed) {
  enum { COUNT = 40 };
  volatile int source = seed;
  int values[COUNT], sum = 0;
#pragma unroll
  for (int i = 0; i < COUNT; i++)
    values[i] = source + i;
  source = 0;
#pragma unroll
  for (int i = 0; i < COUNT; i++)
    sum += values[i] * (values[i] + source);
  return sum;
}
#pragma omp declare target indirect to(sum_of_squares)
#else
#include "check.h"

int sum_of_squares(int seed);

int main(void) {
  int (*call)(int) = sum_of_squares, got[100];
#pragma omp target teams distribute parallel for map(from : got)
  for (int i = 0; i < 100; i++)
    got[i] = call(i);
  for (int i = 0; i < 100; i++)
    EXPECT_EQ(got[i], sum_of_squares(i));
  return finish_on_device();
}
#endif
