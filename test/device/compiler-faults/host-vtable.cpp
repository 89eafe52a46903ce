// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// clang does not translate the vtable pointer of an object that was built on the host. The call
// would bring a real GPU down.
// REQUIRES: simulator
// RUN: %compile -Wno-openmp-mapping && not %t 2>&1 | FileCheck %s
// CHECK: is host memory that was never mapped
// TIDY: -Wno-openmp-mapping
#include "check.h"

#pragma omp begin declare target
struct Answer {
  virtual int get() const { return 42; }
};
#pragma omp end declare target

int main() {
  Answer answer;
  int result = 0;
#pragma omp target map(answer, result)
  {
    const Answer *volatile pointer = &answer;
    result = pointer->get();
  }
  EXPECT_EQ(result, 42);
  return finish_on_device();
}
