// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A kernel gets a stack for recursion that passes through a parallel region, which the compiler
// takes to be impossible. The optimiser hides it only in a program with few regions.
// Regions that merely nest are no recursion, and are inlined whole.
// RUN: %compile -DNESTED && %t
// RUN: %if amdgpu %{ not grep -qa __kmpc_parallel_ %t %}
// RUN: %compile && %t
// SWEEP: clang
#include "check.h"

#ifdef NESTED
static void count_leaves(int *leaves) {
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(4) map(leaves[ : 1])
  for (int i = 0; i < 8; i++)
#pragma omp parallel for schedule(dynamic)
    for (int j = 0; j < 2; j++)
#pragma omp atomic
      ++*leaves;
}
#else
static void branch(int depth, int *leaves) {
  if (depth == 0) {
#pragma omp atomic
    ++*leaves;
    return;
  }
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < 2; i++)
    branch(depth - 1, leaves);
}

static void count_leaves(int *leaves) {
#pragma omp target map(leaves[ : 1])
  branch(4 + *leaves, leaves);
}
#endif

int main(void) {
  int leaves = 0;
  count_leaves(&leaves);
  EXPECT_EQ(leaves, 16);
  return finish_on_device();
}
