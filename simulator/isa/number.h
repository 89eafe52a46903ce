// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The types of the numbers in registers, and conversions between the float formats.
#ifndef SIMULATOR_ISA_NUMBER_H
#define SIMULATOR_ISA_NUMBER_H

#include "lanes.h"

#include <string.h>

// A bfloat gives more of its bits to the exponent. The last two are gfx942's floats of 8 bits.
typedef enum {
  KIND_UNSIGNED,
  KIND_SIGNED,
  KIND_MASK,
  KIND_FLOAT,
  KIND_BFLOAT,
  KIND_FLOAT_FNUZ,
  KIND_BFLOAT_FNUZ,
} number_kind;

typedef struct {
  uint8_t kind, bits;
} number_type;

#define TYPE_U32 ((number_type){KIND_UNSIGNED, 32})
#define TYPE_U64 ((number_type){KIND_UNSIGNED, 64})
#define TYPE_F16 ((number_type){KIND_FLOAT, 16})
#define TYPE_BF16 ((number_type){KIND_BFLOAT, 16})
#define TYPE_F32 ((number_type){KIND_FLOAT, 32})

#define BIT_CAST(to, from, value)                                                                  \
  ((union {                                                                                        \
     from before;                                                                                  \
     to after;                                                                                     \
   }){value}                                                                                       \
       .after)

INLINE bool is_float(number_type type) { return type.kind >= KIND_FLOAT; }

INLINE unsigned mantissa_bits(number_type type) {
  if (type.bits == 16)
    return type.kind == KIND_BFLOAT ? 7 : 10;
  return type.bits == 32 ? 23 : 52;
}

enum { DOUBLE_MANTISSA = 52, DOUBLE_BIAS = 1023 };

// Within the range of normal doubles.
INLINE double power_of_two(int exponent) {
  return BIT_CAST(double, uint64_t, (uint64_t)(exponent + DOUBLE_BIAS) << DOUBLE_MANTISSA);
}

// These are for floats of 16 bits and more.

// Exact. A signalling NaN of 16 bits stays one.
double isa_float_value(uint64_t bits, number_type type);
// Rounds as the host is set to.
uint64_t isa_float_bits(double value, number_type type);

// Zero, with the value's sign, if it is below the type's normal numbers.
double isa_flushed(double value, number_type type);

// The 53 bits of 2/pi that V_TRIG_PREOP_F64 gives for reducing `angle`.
double isa_two_over_pi_segment(double angle, unsigned segment);

#endif
