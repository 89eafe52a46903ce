// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// In a reduction over an array or struct whose size is no multiple of four bytes, clang stores four
// bytes for the last piece of the other thread's value, past the end of its copy.
// UNSUPPORTED: passes
// RUN: %compile && not %t 2>&1 | FileCheck %s
// CHECK: bins[2] is {{-?[0-9]+}}, not 100
#include "check.h"

int main(void) {
  short bins[3] = {0};
#pragma omp target teams distribute parallel for reduction(+ : bins)
  for (int i = 0; i < 300; i++)
    bins[i % 3]++;
  EXPECT_EQ(bins[2], 100);
  return finish_on_device();
}
