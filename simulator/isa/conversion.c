// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Conversions to and from the floats of 8 bits and fewer, and those that round stochastically.
#include "elements.h"
#include "statement.h"

#include <stdio.h>

enum { MAX_ELEMENTS = 32 };

// Adds as many of the top bits of `random` as an f32 has below the type's last place, and
// truncates.
static double round_stochastically(double value, number_type type, uint32_t random) {
  if (!isfinite(value))
    return value;
  int mantissa = (int)(type.bits < 16 ? small_mantissa_bits(type) : mantissa_bits(type));
  int dropped = (int)mantissa_bits(TYPE_F32) - mantissa;
  double least_normal = any_float_value(UINT64_C(1) << mantissa, type);
  double last_place = power_of_two(ilogb(fmax(fabs(value), least_normal)) - mantissa);
  double noise = floor(random * power_of_two(dropped - 32)) * power_of_two(-dropped);
  return copysign(floor((fabs(value) / last_place) + noise) * last_place, value);
}

static void convert_lane(const isa_wave *wave, const conversion *c, size_t from, size_t lane,
                         uint32_t *bits) {
  number_type type = c->result.type;
  double scale = c->scales ? scale_value(wave, &c->scale, lane) : 1;
  uint32_t random = read_register(wave, &c->random, 0, lane);
  for (unsigned i = 0; i < c->element_count; i++) {
    const operand *source = &c->source[i % c->source_count];
    double value = element_value(wave, source, source == c->source ? from : lane,
                                 i / c->source_count * source->type.bits);
    if (source->type.bits == 32 && !(wave->mode & KEEPS_IN_SOURCES))
      value = isa_flushed(value, TYPE_F32);
    // A small float stands for its value times the scale.
    value = type.bits < 16 ? value / scale : value * scale;
    if (c->is_stochastic) {
      value = round_stochastically(value, type, random);
      random = (uint32_t)isa_operations_32[OP_next_random].one(random, 0, 0, (source_format){0});
    }
    bits[i] = type.bits < 16 ? isa_small_float_bits(value, type, wave->mode & MODE_FP16_OVFL)
                             : (uint32_t)isa_float_bits(value, type);
  }
}

// Every lane is read before any is written: the result may be a source, and another lane's by DPP.
bool isa_execute_conversion(isa_wave *wave, const instruction *self, isa_stop *stop) {
  (void)stop;
  const conversion *c = &self->conversion;
  uint64_t active = active_lanes(wave);
  uint64_t lanes = active & c->pattern.enabled;
  uint32_t bits[ISA_MAX_LANES][MAX_ELEMENTS];
  conversion of_zero = *c;
  of_zero.source[0] = (operand){.type = c->source[0].type};
  FOR_ACTIVE(lane, lanes) {
    if (has_source_lane(&c->pattern, active, lane))
      convert_lane(wave, c, (size_t)c->pattern.from[lane], lane, bits[lane]);
    else if (c->pattern.zero_fills)
      convert_lane(wave, &of_zero, lane, lane, bits[lane]);
    else
      lanes &= ~(UINT64_C(1) << lane);
  }
  FOR_ACTIVE(lane, lanes) {
    for (unsigned i = 0; i < c->element_count; i++)
      write_element(wave, &c->result, lane, i * c->result.type.bits, bits[lane][i]);
  }
  return true;
}

// Decoding

// "v_cvt_[scalef32_][sr_][pk_|pk32_|2xpk16_]TO_FROM". False if the ALU's own tables have it.
static bool parse_mnemonic(const statement *s, conversion *c) {
  char name[MAX_TEXT];
  snprintf(name, sizeof name, "%s", s->mnemonic);
  if (!cut(name, "v_cvt_"))
    return false;
  isa_cut_encoding(name);
  c->scales = cut(name, "scalef32_");
  c->is_stochastic = cut(name, "sr_");
  bool interleaves = cut(name, "2xpk16_");
  bool is_pair = cut(name, "pk_");
  c->element_count = interleaves || cut(name, "pk32_") ? MAX_ELEMENTS : 1 + is_pair;
  char *from = strchr(name, '_');
  if (!from)
    return false;
  *from++ = '\0';
  number_type *type = &c->source[0].type;
  if (!isa_parse_element_type(s, name, &c->result.type) || !isa_parse_element_type(s, from, type) ||
      !is_float(c->result.type) || !is_float(*type))
    return false;
  c->source_count = interleaves || (is_pair && type->bits == 32 && !c->is_stochastic) ? 2 : 1;
  return c->is_stochastic || c->result.type.bits < 16 || type->bits < 16;
}

// Where a source or the result is a byte or a half, each generation has its own way to say which.
static void take_fields(statement *s, conversion *c) {
  unsigned count = 0;
  uint32_t op_sel = isa_take_list(s, "op_sel", 1, 0, &count);
  uint32_t byte_sel = isa_take_number(s, "byte_sel", 0);
  operand *source = c->source;
  unsigned source_bits = c->element_count / c->source_count * source->type.bits;
  unsigned result_bits = c->element_count * c->result.type.bits;
  isa_take_sdwa_field(s, "src0_sel", source);
  if (source_bits == 8)
    source->field_shift |= 8 * (byte_sel | (op_sel & 3));
  else if (source_bits == 16)
    source->field_shift |= 16 * (op_sel & 1);
  if (result_bits == 8)
    c->result.field_shift = 8 * (byte_sel | op_sel >> 2);
  else if (result_bits == 16 && count)
    c->result.field_shift = 16 * (op_sel >> (count - 1));
  if (source_bits < 32)
    source->field_bits = source_bits;
  if (result_bits < 32) {
    c->result.field_bits = result_bits;
    c->result.rest = REST_KEEP;
  }
  s->failed |= source_bits < 32 && source->field_shift + source_bits > 32;
}

bool isa_decode_conversion(statement *s, instruction *out) {
  conversion c = {0};
  if (!parse_mnemonic(s, &c))
    return false;
  number_type type = c.source[0].type;
  c.result = isa_take_result(s, c.result.type);
  for (unsigned i = 0; i < c.source_count; i++)
    c.source[i] = isa_take_source(s, type);
  if (c.is_stochastic)
    c.random = isa_take_source(s, TYPE_U32);
  if (c.scales) {
    c.scale = isa_take_source(s, TYPE_F32);
    use_as_scale(&c.scale, mantissa_bits(TYPE_F32));
  }
  take_fields(s, &c);
  if (!isa_take_lane_pattern(s, &c.pattern)) {
    c.pattern.enabled = UINT64_MAX;
    for (int lane = 0; lane < ISA_MAX_LANES; lane++)
      c.pattern.from[lane] = (int8_t)lane;
  }
  s->failed |= !is_vector(&c.result);
  out->conversion = c;
  out->execute = isa_execute_conversion;
  return true;
}
