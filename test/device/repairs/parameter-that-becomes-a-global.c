// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A function's write to a team's variable counts, although the link finds that its pointer always
// leads to that variable.
// RUN: %offload -O2 -DCALLEE -c %s -o callee.o
// RUN: %offload -O2 %s callee.o -o %t && %t
// REQUIRES: passes
// SWEEP: clang
#pragma omp begin declare target
void add(int *sum, int value);
#pragma omp end declare target

#ifdef CALLEE
__attribute__((noinline)) void add(int *sum, int value) { *sum += value; }
#else
#include "check.h"

__attribute__((noinline)) static void multiply(int *product, int factor) { *product *= factor; }

int main(void) {
  int sum = 0, product = 1;
#pragma omp target teams distribute reduction(+ : sum) num_teams(2)
  for (int i = 0; i < 10; i++)
    add(&sum, i);
#pragma omp target teams distribute reduction(* : product) num_teams(2)
  for (int i = 0; i < 10; i++)
    multiply(&product, 2);
  EXPECT_EQ(sum, 45);
  EXPECT_EQ(product, 1024);
  return finish_on_device();
}
#endif
