// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The AMDGPU back end cannot compile what clang emits for a scan: log2, and a dynamic alloca.
// REQUIRES: amdgpu
// UNSUPPORTED: passes
// RUN: not %compile -fno-crash-diagnostics 2>&1 | FileCheck %s
// CHECK: no libcall available for flog2
#include "check.h"

int main(int argc, char **argv) {
  (void)argv;
  int sum = 0, prefix[8] = {0};
#pragma omp target map(sum, prefix)
#pragma omp parallel for reduction(inscan, + : sum)
  for (int i = 0; i < 7 + argc; i++) {
    sum += i;
#pragma omp scan inclusive(sum)
    prefix[i] = sum;
  }
  EXPECT_EQ(prefix[7], 28);
  return finish_on_device();
}
