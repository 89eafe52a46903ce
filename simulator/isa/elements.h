// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Operands that hold several elements in each lane, packed from the low bits of the first register.
// An element is named by its first bit, counted from the operand's field.
#ifndef SIMULATOR_ISA_ELEMENTS_H
#define SIMULATOR_ISA_ELEMENTS_H

#include "instruction.h"
#include "small_float.h"

#include <math.h>

// A constant stands for each register of its operand, or for each pair if it has 64 bits.
INLINE uint32_t read_register(const isa_wave *wave, const operand *from, size_t index,
                              size_t lane) {
  if (is_vector(from))
    return vector_row(wave, from)[(index * ISA_MAX_LANES) + lane];
  if (from->place == IN_SGPR)
    return wave->sgpr[from->value + index];
  return (uint32_t)(from->value >> (from->type.bits == 64 && index % 2 ? 32 : 0));
}

INLINE uint64_t read_element(const isa_wave *wave, const operand *from, size_t lane, unsigned bit) {
  bit += from->field_shift;
  bool straddles = (bit % 32) + from->type.bits > 32;
  uint64_t both = join(read_register(wave, from, bit / 32, lane),
                       straddles ? read_register(wave, from, (bit / 32) + 1, lane) : 0);
  return both >> bit % 32 & low_bits(from->type.bits);
}

// The rest of the registers stays.
INLINE void write_element(isa_wave *wave, const operand *to, size_t lane, unsigned bit,
                          uint64_t value) {
  bit += to->field_shift;
  uint32_t *word = vector_row(wave, to) + ((size_t)bit / 32 * ISA_MAX_LANES) + lane;
  uint64_t field = low_bits(to->type.bits) << bit % 32;
  value = value << bit % 32 & field;
  *word = (*word & ~(uint32_t)field) | (uint32_t)value;
  if (field >> 32)
    word[ISA_MAX_LANES] = (word[ISA_MAX_LANES] & ~(uint32_t)(field >> 32)) | value >> 32;
}

// With abs and neg applied.
INLINE double element_value(const isa_wave *wave, const operand *from, size_t lane, unsigned bit) {
  uint64_t bits = read_element(wave, from, lane, bit);
  if (!is_float(from->type))
    return (double)(from->type.kind == KIND_SIGNED ? sign_extend(bits, from->type.bits)
                                                   : (int64_t)bits);
  double value = any_float_value(bits, from->type);
  value = from->absolute ? fabs(value) : value;
  return from->negate ? -value : value;
}

// A scale is a float's exponent field alone.
INLINE void use_as_scale(operand *o, unsigned first_bit) {
  o->type = (number_type){KIND_UNSIGNED, 8};
  o->field_shift = first_bit;
}

INLINE double scale_value(const isa_wave *wave, const operand *from, size_t lane) {
  int exponent = (int)read_element(wave, from, lane, 0);
  return exponent == UINT8_MAX ? NAN : power_of_two(exponent - 127);
}

#endif
