// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// clang crashes on in_reduction over an array section whose length the task does not otherwise use.
// RUN: not %compile -fno-crash-diagnostics 2>&1 | FileCheck %s
// CHECK: Generating code for declaration 'main'
#include "check.h"

int main(int argc, char **argv) {
  (void)argv;
  int bins[4] = {0}, length = 3 + argc;
#pragma omp target map(bins)
#pragma omp taskgroup task_reduction(+ : bins[ : length])
  {
#pragma omp task in_reduction(+ : bins[ : length])
    bins[0]++;
  }
  EXPECT_EQ(bins[0], 1);
  return finish_on_device();
}
