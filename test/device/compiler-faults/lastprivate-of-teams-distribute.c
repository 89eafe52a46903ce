// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// clang leaves a lastprivate variable of `target teams distribute` on the stack of the team's main
// thread, where the threads of a parallel region cannot reach it.
// UNSUPPORTED: nvptx
// UNSUPPORTED: passes
// RUN: %compile && not %t 2>&1 | FileCheck %s
// CHECK: last is {{-?[0-9]+}}, not 49
#include "check.h"

int main(void) {
  int last = 0;
#pragma omp target teams distribute lastprivate(last) map(last)
  for (int row = 0; row < 5; row++)
#pragma omp parallel for lastprivate(last)
    for (int i = 0; i < 10; i++)
      last = row * 10 + i;
  EXPECT_EQ(last, 49);
  return finish_on_device();
}
