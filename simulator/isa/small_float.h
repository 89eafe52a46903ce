// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Conversions to and from the floats of 8, 6 and 4 bits.
#ifndef SIMULATOR_ISA_SMALL_FLOAT_H
#define SIMULATOR_ISA_SMALL_FLOAT_H

#include "number.h"

INLINE unsigned small_mantissa_bits(number_type type) {
  if (type.bits == 4)
    return 1;
  return type.kind == KIND_BFLOAT || type.kind == KIND_BFLOAT_FNUZ ? 2 : 3;
}

double isa_small_float_value(unsigned bits, number_type type);
// Rounds to nearest. A value past the range becomes the largest number if `saturates`, and else an
// infinity, a NaN or the largest number: the first that the format has.
unsigned isa_small_float_bits(double value, number_type type, bool saturates);

// Of a float of any width.
INLINE double any_float_value(uint64_t bits, number_type type) {
  return type.bits < 16 ? isa_small_float_value((unsigned)bits, type) : isa_float_value(bits, type);
}

#endif
