// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A trap that all lanes take or none, with work behind it, links: the library's, the program's own,
// and that of -ftrapv. Each still stops the kernel.
//
// RUN: %compile -ftrapv -Wno-pass-failed && %t
// RUN: not %t assert 2>&1 | FileCheck %s --check-prefix=ASSERT
// RUN: not %t own trap 2>&1 | FileCheck %s --check-prefix=TRAP
// RUN: not %t a signed overflow 2>&1 | FileCheck %s --check-prefix=TRAP
// SWEEP: arch, clang
#include "check.h"

#include <assert.h>
#include <limits.h>

int main(int argc, char **argv) {
  long values[4] = {0}, almost_largest = LONG_MAX - 3;
  // ASSERT: ompwave: {{.*}}argc != 2
#pragma omp target simd map(values)
  for (int i = 0; i < argc; i++) {
    assert(argc != 2);
    values[i] = 1;
  }

  // TRAP: ompwave: trap {{.*}}on device 0
#pragma omp target map(values)
  {
    if (argc == 3)
      __builtin_trap();
    for (long i = 0; i < argc; i++)
      values[i] += almost_largest + argc - LONG_MAX;
  }
  EXPECT_EQ(values[0], -1);
  return finish_on_device();
}
