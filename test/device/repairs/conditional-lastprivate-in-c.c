// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Plain and compound assignments both count for a conditional lastprivate variable.
// REQUIRES: passes
// RUN: %compile-and-run
// SWEEP: clang
#include "check.h"

int main(void) {
  int plain = -1, mixed = -1;
#pragma omp target parallel for map(plain, mixed) lastprivate(conditional : plain, mixed)          \
    num_threads(4)
  for (int i = 0; i < 40; i++) {
    if (i == 3 || i == 14)
      plain = mixed = i;
    if (i == 3)
      mixed += 100;
  }
  EXPECT(plain == 14 && mixed == 14);
  return finish_on_device();
}
