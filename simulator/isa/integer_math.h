// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The integer functions behind operations.def, on words of WORD_BITS bits.
#ifndef SIMULATOR_ISA_INTEGER_MATH_H
#define SIMULATOR_ISA_INTEGER_MATH_H

#include "operations.h"

#if WORD_BITS == 32
typedef uint32_t word;
typedef int32_t signed_word;
#else
typedef uint64_t word;
typedef int64_t signed_word;
#endif

#define SIGN_BIT ((word)1 << (WORD_BITS - 1))

INLINE word all_ones(source_format f) { return (word)low_bits(f.bits); }
INLINE word top_bit(word a, source_format f) { return a >> (f.bits - 1) & 1; }

INLINE bool is_less(word a, word b, source_format f) {
  word bias = f.is_signed ? 0 : SIGN_BIT;
  return (signed_word)(a ^ bias) < (signed_word)(b ^ bias);
}

INLINE word lesser(word a, word b, source_format f) { return is_less(a, b, f) ? a : b; }
INLINE word greater(word a, word b, source_format f) { return is_less(a, b, f) ? b : a; }

INLINE word shift_left(word a, word count, source_format f) { return a << (count & (f.bits - 1)); }

INLINE word shift_right(word a, word count, source_format f) {
  word fill = f.is_signed ? (word)((signed_word)a >> (WORD_BITS - 1)) : 0;
  return ((a ^ fill) >> (count & (f.bits - 1))) ^ fill;
}

INLINE word funnel(word high, word low, word count) {
  return (word)(join((uint32_t)low, (uint32_t)high) >> count);
}

INLINE word field(word a, word offset, word bits, source_format f) {
  word shifted = shift_right(a, offset, f);
  if (bits >= f.bits)
    return shifted;
  word size = (word)1 << bits;
  word sign = f.is_signed ? size >> 1 : 0;
  return ((shifted & (size - 1)) ^ sign) - sign;
}

INLINE word truth_table(word a, word b, word c, word table) {
  word result = 0;
  for (unsigned row = 0; row < 8; row++)
    result |= -(table >> row & 1) & (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  return result;
}

INLINE word permute_bytes(word high, word low, word selectors) {
  uint64_t bytes = join((uint32_t)low, (uint32_t)high);
  word result = 0;
  for (unsigned shift = 0; shift < 32; shift += 8) {
    unsigned selector = selectors >> shift & 0xff;
    uint8_t byte = selector == 12 ? 0 : 0xff;
    if (selector < 8)
      byte = bytes >> (selector * 8);
    else if (selector < 12)
      byte = -(bytes >> (((selector - 8) * 16) + 15) & 1);
    result |= (word)byte << shift;
  }
  return result;
}

INLINE word reverse(word a, source_format f) {
  uint64_t bits = __builtin_bswap64(a);
  bits = (bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f);
  bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
  bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
  return (word)(bits >> (64 - f.bits));
}

INLINE word count_ones(word a) { return __builtin_popcountll(a); }
INLINE word first_one(word a) { return a ? (word)__builtin_ctzll(a) : (word)-1; }

// How many bits from the top equal the sign, or are zero if there is none; -1 if all.
INLINE word leading(word a, source_format f) {
  word bits = f.is_signed && top_bit(a, f) ? ~a : a;
  return bits ? (word)__builtin_clzll(bits) - (64 - f.bits) : (word)-1;
}

// Here the format is that of the elements packed in 32 bits.
INLINE int64_t element(word a, unsigned shift, bool is_signed, source_format f) {
  return is_signed ? sign_extend(a >> shift, f.bits) : (int64_t)(a >> shift & all_ones(f));
}

INLINE word sum_of_distances(word a, word b, source_format f) {
  word sum = 0;
  for (unsigned shift = 0; shift < 32; shift += f.bits) {
    int64_t difference = element(a, shift, false, f) - element(b, shift, false, f);
    sum += difference < 0 ? -difference : difference;
  }
  return sum;
}

// Bits 0 and 1 of `signs` make the elements of a and b signed where the format does not.
INLINE word dot(word a, word b, word signs, source_format f) {
  word sum = 0;
  for (unsigned shift = 0; shift < 32; shift += f.bits)
    sum += (word)element(a, shift, f.is_signed || signs & 1, f) *
           (word)element(b, shift, f.is_signed || signs & 2, f);
  return sum;
}

#endif
