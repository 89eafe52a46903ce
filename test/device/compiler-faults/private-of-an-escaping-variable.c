// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A private clause gets the original of a variable that clang has moved off the stack.
// RUN: %compile -Wno-pass-failed && not %t 2>&1 | FileCheck %s
// CHECK: on the device: got 3, not 5
#include "check.h"

static int keep(int n) {
  int kept[1] = {5};
#pragma omp for private(kept)
  for (int i = 0; i < n; i++)
    kept[0] = i;
  return kept[0];
}

int main(void) {
#pragma omp target
  EXPECT_EQ(keep(4), 5);
  return finish_on_device();
}
