// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Conversions between the float formats, and the bits of 2/pi.
#include "number.h"

#include <float.h>
#include <math.h>

enum { HALF_SIGN = 0x8000 };

typedef struct {
  int mantissa, bias;
  unsigned infinity;
} half_layout;

static half_layout layout_of(number_type type) {
  int mantissa = (int)mantissa_bits((number_type){type.kind, 16});
  return (half_layout){mantissa, (1 << (14 - mantissa)) - 1, HALF_SIGN - (1U << mantissa)};
}

static int biased_exponent(double value) {
  return (int)(BIT_CAST(uint64_t, double, value) >> DOUBLE_MANTISSA & 0x7ff);
}

static double half_value(unsigned bits, half_layout half) {
  uint64_t sign = (uint64_t)(bits & HALF_SIGN) << 48;
  uint64_t fraction = bits & low_bits(half.mantissa);
  if ((bits & half.infinity) == half.infinity)
    return BIT_CAST(double, uint64_t,
                    sign | UINT64_C(0x7ff) << DOUBLE_MANTISSA |
                        fraction << (DOUBLE_MANTISSA - half.mantissa));
  int exponent = (int)(bits & half.infinity) >> half.mantissa;
  double magnitude = (double)(exponent ? fraction + (1U << half.mantissa) : fraction * 2) *
                     power_of_two(exponent - half.bias - half.mantissa);
  return sign ? -magnitude : magnitude;
}

static unsigned half_bits(double value, half_layout half) {
  uint64_t bits = BIT_CAST(uint64_t, double, value);
  unsigned sign = bits >> 48 & HALF_SIGN;
  if (isnan(value))
    return sign | half.infinity | 1U << (half.mantissa - 1) |
           (bits & low_bits(DOUBLE_MANTISSA)) >> (DOUBLE_MANTISSA - half.mantissa);
  if (isinf(value))
    return sign | half.infinity;

  int exponent = biased_exponent(value) - DOUBLE_BIAS;
  if (exponent < 1 - half.bias)
    exponent = 1 - half.bias;
  // The leading one of the rounded significand adds the last unit to the exponent field.
  unsigned significand = (unsigned)fabs(rint(value * power_of_two(half.mantissa - exponent)));
  unsigned magnitude = ((unsigned)(exponent + half.bias - 1) << half.mantissa) + significand;
  if (magnitude < half.infinity)
    return sign | magnitude;
  bool rounds_to_infinity = isinf(value * DBL_MAX);
  return sign | (rounds_to_infinity ? half.infinity : half.infinity - 1);
}

double isa_float_value(uint64_t bits, number_type type) {
  if (type.bits == 64)
    return BIT_CAST(double, uint64_t, bits);
  if (type.bits == 32)
    return BIT_CAST(float, uint32_t, (uint32_t)bits);
  return half_value(bits & 0xffff, layout_of(type));
}

uint64_t isa_float_bits(double value, number_type type) {
  if (type.bits == 64)
    return BIT_CAST(uint64_t, double, value);
  if (type.bits == 32)
    return BIT_CAST(uint32_t, float, (float)value);
  return half_bits(value, layout_of(type));
}

double isa_flushed(double value, number_type type) {
  double least_normal = isa_float_value(UINT64_C(1) << mantissa_bits(type), type);
  return fabs(value) < least_normal ? copysign(0, value) : value;
}

// The hardware holds the first 1201 bits after the point.
static uint64_t two_over_pi_word(size_t index) {
  static const uint64_t words[] = {
      0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
      0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
      0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
      0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
      0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};
  return index < sizeof words / sizeof *words ? words[index] : 0;
}

double isa_two_over_pi_segment(double angle, unsigned segment) {
  int exponent = biased_exponent(angle);
  int skipped = ((int)segment * DBL_MANT_DIG) + (exponent > 1077 ? exponent - 1077 : 0);
  size_t word = skipped / 64;
  int bit = skipped % 64;
  uint64_t window = two_over_pi_word(word) << bit | two_over_pi_word(word + 1) >> 1 >> (63 - bit);
  return ldexp((double)(window >> (64 - DBL_MANT_DIG)),
               (exponent >= 1968 ? 128 : 0) - DBL_MANT_DIG - skipped);
}
