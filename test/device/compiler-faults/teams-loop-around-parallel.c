// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// If the body of `target teams loop` calls a function, one thread of each team runs the loop. clang
// leaves the loop's variable on that thread's stack, where a parallel region cannot read it.
// UNSUPPORTED: nvptx
// UNSUPPORTED: passes
// RUN: %compile -O0 && not %t 2>&1 | FileCheck %s
// CHECK: seen[1] is 0, not 1
#include "check.h"

static void mark(int *seen, int row) { seen[row == 1] = 1; }

int main(void) {
  int seen[2] = {0};
#pragma omp target teams loop
  for (int row = 1; row < 2; row++)
#pragma omp parallel num_threads(2)
    mark(seen, row);
  EXPECT(!seen[0] && seen[1]);
  return finish_on_device();
}
