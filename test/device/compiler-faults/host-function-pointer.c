// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// clang calls a host function pointer as it is, without looking it up in the indirect-call table.
// The call would bring a real GPU down.
// REQUIRES: simulator
// UNSUPPORTED: passes
// RUN: %compile && not %t 2>&1 | FileCheck %s
// CHECK: bad jump: {{.*}} is no code of this GPU
#include "check.h"

int twice(int x) { return 2 * x; }
#pragma omp declare target to(twice) indirect

int main(void) {
  int (*volatile function)(int) = twice;
  int result = 0;
#pragma omp target map(result) map(to : function)
  result = function(21);
  EXPECT_EQ(result, 42);
  return finish_on_device();
}
