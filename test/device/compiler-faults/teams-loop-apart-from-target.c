// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// For `teams loop` on a line of its own below `target`, clang starts every thread of each team but
// opens no parallel region, so all of them run each iteration. `target teams loop` is right.
// UNSUPPORTED: passes
// RUN: %compile && not %t 2>&1 | FileCheck %s
// CHECK: count is {{[0-9][0-9]+}}, not 1
#include "check.h"

int main(void) {
  int count = 0;
#pragma omp target map(count)
#pragma omp teams loop
  for (int i = 0; i < 1; i++)
    __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
  EXPECT_EQ(count, 1);
  return finish_on_device();
}
