// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Fault: AMD's back end takes an unsigned numerator of all ones for -1, and so for a short number.
// If it knows the divisor to be short too, it divides in 24 bits.
// Compilers: clang 19; 20 and 21 are taken to have it too.
// Test: test/device/lowering/collapse.c
#ifndef OMPWAVE_NARROW_DIVISION_H
#define OMPWAVE_NARROW_DIVISION_H

#include "target_impl.h"

INLINE uint32_t divide_all_ones(uint32_t divisor) {
  if (__clang_major__ >= 22)
    return UINT32_MAX / divisor;
  uint32_t half = UINT32_MAX / 2;
  return (2 * (half / divisor)) + (2 * (half % divisor) + 1 >= divisor);
}

#endif
