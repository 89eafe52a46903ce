// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The exact decimal digits of a binary floating-point number, for printing it and for reading it.
// A digit's place is the power of ten that it stands for.
#ifndef OMPWAVE_DECIMAL_H
#define OMPWAVE_DECIMAL_H

#include "target_common.h"

// The longest number, half way between the least normal doubles, has 768 digits.
enum { LIMB_DIGITS = 9, DECIMAL_LIMBS = 87 };

struct decimal {
  int lowest_place;
  int count; // of limbs; the last is not zero
  uint32_t limbs[DECIMAL_LIMBS];
};

// mantissa * 2^exponent
struct binary {
  uint64_t mantissa;
  int exponent;
};

struct float_format {
  int fraction_bits;
  int least_exponent;
  uint64_t infinity; // its bits
};
#define DOUBLE_FORMAT ((struct float_format){52, -1074, 0x7ff0000000000000})
#define FLOAT_FORMAT ((struct float_format){23, -149, 0x7f800000})

// `bits` has no sign.
INLINE struct binary unpack_float(uint64_t bits, struct float_format format) {
  uint64_t field = bits >> format.fraction_bits;
  uint64_t binades = field - (field > 0);
  return (struct binary){bits - (binades << format.fraction_bits),
                         format.least_exponent + (int)binades};
}

// value / 2^shift, with a tie going to the even number. The shift is not negative.
INLINE uint64_t shift_and_round(uint64_t value, int64_t shift) {
  if (shift == 0 || shift > 64)
    return shift ? 0 : value;
  uint64_t half = (uint64_t)1 << (shift - 1);
  uint64_t kept = value >> (shift - 1) >> 1;
  return kept + ((value & half) && ((value & (half - 1)) || kept % 2));
}

DEVICE void __ompwave_to_decimal(struct decimal *number, struct binary value);
// The place of the first digit; 0 for zero.
DEVICE int __ompwave_leading_place(const struct decimal *number);
DEVICE int __ompwave_digit_at(const struct decimal *number, int place);
DEVICE bool __ompwave_has_digits_below(const struct decimal *number, int place);
// Rounds to nearest, and a tie to even. The digits below `place` mean nothing afterwards.
DEVICE void __ompwave_round_at(struct decimal *number, int place);

#endif
