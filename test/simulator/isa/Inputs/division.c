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

// The steps alone, with the results that are reported of RDNA3.

static const struct {
  float numerator, denominator;
  float scaled_numerator, scaled_denominator;
  bool sets_vcc;
} scalings[] = {
    {1, 4, 1, 4, false},
    {1, 0, __builtin_nanf(""), __builtin_nanf(""), true},
    {0, 1, __builtin_nanf(""), __builtin_nanf(""), true},
    {1, 0x1p-149F, 1, 0x1p-85F, true},
    {0x1p-149F, 1, 0x1p-85F, 1, true},
    {0x1p-126F, 1, 0x1p-62F, 1, true},
    {0x1p-140F, 0x1p-149F, 0x1p-76F, 0x1p-85F, false},
    {0x1p127F, 1, 0x1p127F, 0x1p64F, true},
    {1, 0x1p127F, 1, 0x1p63F, true},
    {0x1p100F, 0x1p127F, 0x1p36F, 0x1p63F, false},
};

CASE(scale_step) {
  __auto_type row = &scalings[t.id / 2 % (sizeof scalings / sizeof *scalings)];
  bool vcc = row->sets_vcc;
  float scaled = t.id % 2 ? row->scaled_numerator : row->scaled_denominator;
#ifdef __AMDGCN__
  scaled = t.id % 2 ? __builtin_amdgcn_div_scalef(row->numerator, row->denominator, true, &vcc)
                    : __builtin_amdgcn_div_scalef(row->numerator, row->denominator, false, &vcc);
#endif
  return (uint64_t)vcc << 32 | bits_of_float(scaled);
}

CASE(double_zero_sets_vcc) {
  bool vcc = t.id % 3 == 0 || t.id % 4 == 0;
  double numerator = t.id % 3;
  double denominator = t.id % 3 ? t.id % 4 : 1;
#ifdef __AMDGCN__
  (void)__builtin_amdgcn_div_scale(numerator, denominator, true, &vcc);
#endif
  return vcc;
}

// With VCC set, an addend from 2 scales the result up, and a smaller one down.
#define LAST_STEP(type, builtin, scale, bits_of)                                                   \
  CASE(last_step_##type) {                                                                         \
    type addend = (type)((int)(t.id / 2) - 24) / 4;                                                \
    bool vcc = t.id % 2;                                                                           \
    return bits_of(ON_DEVICE(builtin(2, 3, addend, vcc),                                           \
                             (6 + addend) * (!vcc                          ? 1                     \
                                             : __builtin_fabs(addend) >= 2 ? (scale)               \
                                                                           : 1 / (scale))));       \
  }

LAST_STEP(float, __builtin_amdgcn_div_fmasf, 0x1p64F, bits_of_float)
LAST_STEP(double, __builtin_amdgcn_div_fmas, 0x1p128, bits_of_double)
