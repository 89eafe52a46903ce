// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Division and square root must be IEEE's, which the compiler builds from v_div_scale, v_rcp,
// v_div_fmas and v_div_fixup. The hard cases are at the ends of the exponent range.
#include "case.h"

enum { ROUNDS = 200 };

// An exponent field near 0, the middle or the top, or anywhere.
static inline uint64_t exponent(uint64_t random, unsigned top, unsigned spread) {
  unsigned near = (random >> 2) % spread;
  unsigned choices[] = {near, (top / 2) + near - (spread / 2), top - near, random >> 8};
  return choices[random % 4] & top;
}

// Short mantissas give exact quotients, and so ties among the subnormals.
static inline uint64_t next_float(uint64_t *state, unsigned bits, unsigned mantissa_bits) {
  uint64_t a = *state = mix(*state, 1);
  uint64_t b = *state = mix(*state, 2);
  unsigned top = (1U << (bits - 1 - mantissa_bits)) - 1;
  uint64_t mantissa = b >> (64 - mantissa_bits);
  uint64_t mantissas[] = {mantissa, mantissa & mantissa << 20, b % 3,
                          mantissa >> b % mantissa_bits};
  return (a >> 63) << (bits - 1) |
         exponent(a, top, a >> 40 & 1 ? 4 : mantissa_bits + 4) << mantissa_bits |
         mantissas[a >> 32 & 3];
}

#define DIVISIONS(type, word, mantissa_bits, bits_of, square_root)                                 \
  CASE(divide_##type) {                                                                            \
    uint64_t state = t.own->i[0] + t.id;                                                           \
    uint64_t hash = 0;                                                                             \
    for (int round = 0; round < ROUNDS; round++) {                                                 \
      type x = BIT_CAST(type, word, (word)next_float(&state, 8 * sizeof x, mantissa_bits));        \
      type y = BIT_CAST(type, word, (word)next_float(&state, 8 * sizeof y, mantissa_bits));        \
      hash = mix(mix(hash, bits_of(x / y)), bits_of(square_root(x)));                              \
    }                                                                                              \
    return hash;                                                                                   \
  }

DIVISIONS(float, uint32_t, 23, bits_of_float, __builtin_sqrtf)
DIVISIONS(double, uint64_t, 52, bits_of_double, __builtin_sqrt)
