// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The checks of _GLIBCXX_ASSERTIONS and _FORTIFY_SOURCE pass a right region and stop a wrong one.
// RUN: %compile -D_GLIBCXX_ASSERTIONS -D_FORTIFY_SOURCE=3 && %t
// RUN: not %t index 2>&1 | FileCheck %s --check-prefix=INDEX
// RUN: not %t long copy 2>&1 | FileCheck %s --check-prefix=OVERFLOW
// RUN: not %t a long text 2>&1 | FileCheck %s --check-prefix=OVERFLOW
// FULL-SWEEP: clang
// INDEX: ompwave: {{.*}}array:{{[0-9]+}}: {{.*}}assertion `__n < this->size()' failed
// OVERFLOW: ompwave: {{.*}}_FORTIFY_SOURCE found a buffer overflow
#include "check.h"

#include <array>
#include <cstring>

int main(int argc, char ** /*argv*/) {
  std::array<int, 4> tens{10, 20, 30, 40};
#pragma omp target map(to : tens)
  {
    EXPECT_EQ(tens[argc == 2 ? 4 : 1], 20);
    char text[8];
    std::memcpy(text, "0123456789", argc == 3 ? 9 : 8);
    EXPECT_EQ(text[7], '7');
    std::strcpy(text, &"01234567"[argc != 4]); // NOLINT(clang-analyzer-security.insecureAPI.strcpy)
    EXPECT_EQ(text[6], '7');
  }
  return finish_on_device();
}
