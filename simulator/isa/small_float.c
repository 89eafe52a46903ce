// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The floats of 8, 6 and 4 bits.
#include "small_float.h"

#include <math.h>

// Each number is a code without its sign, and 0 where the format has none.
typedef struct {
  int bias;
  unsigned largest, infinity, nan;
} small_format;

static unsigned sign_bit(number_type type) { return (unsigned)(low_bits(type.bits) + 1) / 2; }

static bool has_one_zero(number_type type) {
  return type.kind == KIND_FLOAT_FNUZ || type.kind == KIND_BFLOAT_FNUZ;
}

static small_format format_of(number_type type) {
  unsigned all_ones = sign_bit(type) - 1;
  int bias = (int)(all_ones >> small_mantissa_bits(type)) / 2;
  if (has_one_zero(type)) // the code of minus zero is the NaN
    return (small_format){bias + 1, all_ones, 0, 0x80};
  if (type.bits < 8)
    return (small_format){bias, all_ones, 0, 0};
  return type.kind == KIND_BFLOAT ? (small_format){bias, 0x7b, 0x7c, 0x7e}
                                  : (small_format){bias, 0x7e, 0, 0x7f};
}

double isa_small_float_value(unsigned bits, number_type type) {
  small_format format = format_of(type);
  int mantissa = (int)small_mantissa_bits(type);
  unsigned code = bits & (sign_bit(type) - 1);
  double sign = bits & sign_bit(type) ? -1 : 1;
  if (code > format.largest)
    return copysign(code == format.infinity ? INFINITY : NAN, sign);
  if (code == 0 && sign < 0 && has_one_zero(type))
    return NAN;
  int exponent = (int)code >> mantissa;
  unsigned significand = exponent ? (code & low_bits(mantissa)) + (1U << mantissa) : code * 2;
  return sign * significand * power_of_two(exponent - format.bias - mantissa);
}

unsigned isa_small_float_bits(double value, number_type type, bool saturates) {
  small_format format = format_of(type);
  int mantissa = (int)small_mantissa_bits(type);
  unsigned sign = signbit(value) ? sign_bit(type) : 0;
  if (isnan(value) && format.nan)
    return sign | format.nan;
  // Any magnitude past the widest format's range overflows alike.
  double magnitude = fmin(fabs(value), 0x1p17);
  int exponent = ilogb(fmax(magnitude, power_of_two(1 - format.bias)));
  // The leading one of the rounded significand adds the last unit to the exponent field.
  unsigned code = ((unsigned)(exponent + format.bias - 1) << mantissa) +
                  (unsigned)rint(magnitude * power_of_two(mantissa - exponent));
  if (code <= format.largest)
    return code == 0 && has_one_zero(type) ? 0 : sign | code;
  if (saturates || !format.nan)
    return sign | format.largest;
  return sign | (format.infinity ? format.infinity : format.nan);
}
