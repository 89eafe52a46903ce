// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// clang emits invalid IR for a teams reduction over an array section whose length is not constant.
// For NVIDIA it refuses one.
// UNSUPPORTED: passes
// RUN: not %compile -fno-crash-diagnostics 2>&1 | FileCheck %s %if nvptx %{ --check-prefix=NV %}
// CHECK: PLEASE submit a bug report
// CHECK: -triple amdgcn
// NV: requires a variable length array
#include "check.h"

int main(int argc, char **argv) {
  (void)argv;
  int bins[4] = {0}, length = 3 + argc;
#pragma omp target teams distribute parallel for reduction(+ : bins[ : length])
  for (int i = 0; i < 400; i++)
    bins[i % length]++;
  EXPECT(bins[0] == 100 && bins[3] == 100);
  return finish_on_device();
}
