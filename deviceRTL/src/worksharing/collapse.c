// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Divides the index of a collapsed loop by the length of its inner loops, for
// passes/lower/collapse.cpp. No numerator is above `last`, so most loops need only 32 bits.
#include "target_impl.h"
#include "workarounds/inlining.h"
#include "workarounds/narrow_division.h"

INLINE bool is_narrow(uint64_t last) { return last < UINT32_MAX; }

// It may be called for an empty loop.
EXTERN_INLINE uint64_t __ompwave_reciprocal(uint64_t divisor) {
  return divide_all_ones((uint32_t)MIN(divisor + (divisor == 0), (uint64_t)UINT32_MAX));
}

// The high half of the product is the quotient, or one less.
EXTERN_INLINE uint64_t __ompwave_divide(uint64_t number, uint64_t divisor, uint64_t reciprocal,
                                        uint64_t last) {
  if (__builtin_expect(!is_narrow(last), false))
    return number / (divisor + (divisor == 0));
  uint32_t by = (uint32_t)MIN(divisor, (uint64_t)UINT32_MAX);
  uint32_t quotient = (uint32_t)((uint64_t)(uint32_t)number * (uint32_t)reciprocal >> 32);
  return quotient + ((uint32_t)number - quotient * by >= by);
}
