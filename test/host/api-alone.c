// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The device memory routines work in a program that has no target region and no device code.
//
// RUN: %clang %s -o %t -L%lib -Wl,-rpath,%lib -lomptarget && %t
#include "check.h"

int main(void) {
  int in = 42, out = 0, host = omp_get_initial_device();
  EXPECT(host > 0);
  int *block = omp_target_alloc(sizeof in, 0);
  EXPECT_EQ(omp_target_memcpy(block, &in, sizeof in, 0, 0, 0, host), 0);
  EXPECT_EQ(omp_target_memcpy(&out, block, sizeof in, 0, 0, host, 0), 0);
  EXPECT_EQ(out, 42);
  omp_target_free(block, 0);
  return finish();
}
