// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Sets of up to 64 things, as the bits of a word.
#ifndef OMPWAVE_BITS_H
#define OMPWAVE_BITS_H

#include "target_impl.h"

INLINE uint64_t bit(uint32_t index) { return (uint64_t)1 << index; }
INLINE uint64_t bits_below(uint32_t count) { return count < 64 ? bit(count) - 1 : ~(uint64_t)0; }
INLINE uint32_t bit_count(uint64_t bits) { return (uint32_t)__builtin_popcountll(bits); }
// 64 for an empty set.
INLINE uint32_t first_bit(uint64_t bits) { return bits ? (uint32_t)__builtin_ctzll(bits) : 64; }
INLINE uint32_t last_bit(uint64_t bits) { return 63 - (uint32_t)__builtin_clzll(bits); }

// The index of the set bit that has `rank` set bits below it.
INLINE uint32_t nth_bit(uint64_t bits, uint32_t rank) {
  // A GPU works on 32 bits at a time.
  uint32_t in_low_half = bit_count((uint32_t)bits);
  bool is_high = in_low_half <= rank;
  uint32_t half = (uint32_t)(is_high ? bits >> 32 : bits), index = 0;
  rank -= is_high ? in_low_half : 0;
  for (uint32_t step = 16; step > 0; step /= 2)
    if ((uint32_t)__builtin_popcount(half & ((1U << (index + step)) - 1)) <= rank)
      index += step;
  return index + (is_high ? 32 : 0);
}

// The lowest `count` of the set bits, or all of them.
INLINE uint64_t lowest_bits(uint64_t bits, uint32_t count) {
  return bit_count(bits) <= count ? bits : bits & (bit(nth_bit(bits, count)) - 1);
}

// The first of `count` set bits in a row that starts at a multiple of `step`, a power of two below
// 64. It is 64 if there are none.
INLINE uint32_t first_run(uint64_t bits, uint32_t count, uint32_t step) {
  for (; count > 1; count -= count / 2)
    bits &= bits >> (count / 2);
  uint64_t starts = 1;
  for (; step < 64; step *= 2)
    starts |= starts << step;
  return first_bit(bits & starts);
}

INLINE size_t round_up(size_t size, size_t power_of_two) {
  return (size + power_of_two - 1) & -power_of_two;
}

INLINE bool is_power_of_two(size_t value) { return value && !(value & (value - 1)); }

#endif
