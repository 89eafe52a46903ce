// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// After clang 19, map(v->data[0:4]) no longer maps the pointer v->data, as OpenMP has it. The
// report of the fault names the clause to add, and with that clause the program works.
//
// REQUIRES: clang-22
// RUN: %compile -g && not %t 2>&1 | FileCheck %s
// RUN: %compile -DMENDED && %t
// CHECK: v->data[0:4] (16 bytes at {{.*}}) is mapped, but the pointer to it, at 0x{{.*}}, is not
// CHECK-NEXT: if the kernel reads that pointer, add map(v->data) beside the section
#include "check.h"

struct vector {
  int *data;
};

int main(void) {
  int store[4] = {1, 2, 3, 4};
  struct vector whole = {store}, *v = &whole;
#ifdef MENDED
#pragma omp target map(v->data) map(v -> data[0 : 4])
#else
#pragma omp target map(v->data[0 : 4])
#endif
  v->data[2] = 30;
  EXPECT_EQ(store[2], 30);
  return finish_on_device();
}
