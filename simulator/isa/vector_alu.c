// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Executes computations on the active lanes. This is the one place where operand modifiers, MODE
// and EXEC apply: sources become an operation's words, and its words become a register's bits.
#include "instruction.h"

#include <fenv.h>
#include <math.h>

#define EIGHT_FROM(n) (n), (n) + 1, (n) + 2, (n) + 3, (n) + 4, (n) + 5, (n) + 6, (n) + 7
_Alignas(64) const isa_vgpr isa_zero_row = {0};
_Alignas(64) const isa_vgpr isa_lane_numbers = {EIGHT_FROM(0),  EIGHT_FROM(8),  EIGHT_FROM(16),
                                                EIGHT_FROM(24), EIGHT_FROM(32), EIGHT_FROM(40),
                                                EIGHT_FROM(48), EIGHT_FROM(56)};

INLINE unsigned mode_for(const isa_wave *wave, number_type type) {
  return wave->mode >> (type.bits == 32 ? 0 : 2);
}

INLINE bool flushes(const isa_wave *wave, const computation *c, number_type type, unsigned keeps) {
  return type.kind == KIND_FLOAT &&
         (!(mode_for(wave, type) & keeps) || (c->flushes && type.bits == 32));
}

INLINE void flush_subnormals(row_pair *value, number_type type, lane_span span) {
  uint32_t *top = type.bits == 64 ? value->high : value->low;
  uint32_t sign = 1U << (type.bits - 1) % 32;
  uint32_t exponent = sign - (1U << mantissa_bits(type) % 32);
  if (type.bits == 64)
    FOR_SPAN(lane, span) { value->low[lane] &= top[lane] & exponent ? UINT32_MAX : 0; }
  FOR_SPAN(lane, span) { top[lane] &= top[lane] & exponent ? UINT32_MAX : sign; }
}

INLINE double get_double(const row_pair *value, size_t lane) {
  return BIT_CAST(double, uint64_t, join(value->low[lane], value->high[lane]));
}

INLINE void put_bits(row_pair *value, size_t lane, uint64_t bits) {
  value->low[lane] = (uint32_t)bits;
  value->high[lane] = (uint32_t)(bits >> 32);
}

// Sources

INLINE rows read_rows(const isa_wave *wave, const operand *from, lane_span span, row_pair *spare) {
  bool two_rows = from->type.bits == 64;
  if (is_vector(from)) {
    const uint32_t *row = vector_row(wave, from);
    return (rows){row, two_rows ? row + ISA_MAX_LANES : isa_zero_row};
  }
  if (from->place == IN_LANE_NUMBER)
    return (rows){isa_lane_numbers, isa_zero_row};
  uint64_t value = read_scalar(wave, from);
  if (value == 0)
    return (rows){isa_zero_row, isa_zero_row};
  if (from->type.kind == KIND_MASK) {
    from_mask(spare->low, value, span);
    return (rows){spare->low, isa_zero_row};
  }
  fill_row(spare->low, (uint32_t)value);
  if (two_rows)
    fill_row(spare->high, (uint32_t)(value >> 32));
  return (rows){spare->low, two_rows ? spare->high : isa_zero_row};
}

// Takes the field, extends it to 32 bits, and applies abs and neg.
INLINE void select_bits(const operand *from, rows raw, lane_span span, row_pair *out) {
  unsigned type_bits = from->type.bits;
  uint32_t sign = 1U << (type_bits - 1) % 32;
  uint32_t kept = from->absolute ? ~sign : UINT32_MAX;
  uint32_t flipped = from->negate ? sign : 0;
  if (type_bits == 64) {
    FOR_SPAN(lane, span) {
      out->low[lane] = raw.low[lane];
      out->high[lane] = (raw.high[lane] & kept) ^ flipped;
    }
    return;
  }
  bool is_signed = from->type.kind == KIND_SIGNED;
  bool narrower = from->field_bits && from->field_bits < type_bits;
  unsigned bits = narrower ? from->field_bits : type_bits;
  unsigned shift = from->field_shift;
  uint32_t field = (uint32_t)low_bits(bits);
  uint32_t field_sign = (narrower ? from->sign_extends : is_signed) ? field ^ field >> 1 : 0;
  kept &= is_signed ? UINT32_MAX : (uint32_t)low_bits(type_bits);
  FOR_SPAN(lane, span) {
    uint32_t value = ((raw.low[lane] >> shift & field) ^ field_sign) - field_sign;
    out->low[lane] = (value & kept) ^ flipped;
  }
}

INLINE void widen(row_pair *value, number_type type, lane_span span) {
  if (!is_float(type)) {
    uint32_t fill = type.kind == KIND_SIGNED ? UINT32_MAX : 0;
    FOR_SPAN(lane, span) { value->high[lane] = (uint32_t)((int32_t)value->low[lane] >> 31) & fill; }
  } else if (type.bits == 32) {
    FOR_SPAN(lane, span) {
      put_bits(value, lane,
               BIT_CAST(uint64_t, double, BIT_CAST(float, uint32_t, value->low[lane])));
    }
  } else {
    for (size_t lane = span.begin; lane < span.end; lane++)
      put_bits(value, lane, BIT_CAST(uint64_t, double, isa_float_value(value->low[lane], type)));
  }
}

VECTORISED static rows to_words(const isa_wave *wave, const computation *c, const operand *from,
                                rows raw, lane_span span, row_pair *out) {
  if (from->type.kind == KIND_MASK)
    return raw;
  select_bits(from, raw, span, out);
  if (flushes(wave, c, from->type, KEEPS_IN_SOURCES))
    flush_subnormals(out, from->type, span);
  if (c->wide && from->type.bits != 64)
    widen(out, from->type, span);
  return (rows){out->low, out->high};
}

// Results

INLINE void narrow_float(row_pair *value, number_type type, lane_span span) {
  if (type.bits == 32) {
    FOR_SPAN(lane, span) {
      value->low[lane] = BIT_CAST(uint32_t, float, (float)get_double(value, lane));
    }
  } else {
    for (size_t lane = span.begin; lane < span.end; lane++)
      value->low[lane] = (uint32_t)isa_float_bits(get_double(value, lane), type);
  }
}

static void scale_and_clamp(const isa_wave *wave, const computation *c, row_pair *value,
                            lane_span span) {
  number_type type = c->result.type;
  // An output modifier is not IEEE arithmetic: it keeps neither subnormals nor the sign of zero.
  bool mode_allows = !(wave->mode & ISA_MODE_IEEE) && flushes(wave, c, type, KEEPS_IN_RESULTS);
  bool scales = c->output_exponent && (c->scales || mode_allows);
  for (size_t lane = span.begin; lane < span.end; lane++) {
    uint64_t bits = join(value->low[lane], type.bits == 64 ? value->high[lane] : 0);
    double x = isa_float_value(bits, type);
    if (scales)
      x = isa_flushed(x, type) == 0 ? 0 : isa_flushed(ldexp(x, c->output_exponent), type);
    if (c->clamps && (!isnan(x) || wave->mode & ISA_MODE_DX10_CLAMP || c->clamps_nan))
      x = x > 0 ? fmin(x, 1) : 0;
    put_bits(value, lane, isa_float_bits(x, type));
  }
}

static void saturate(row_pair *value, number_type type, lane_span span) {
  bool is_signed = type.kind == KIND_SIGNED;
  int64_t most = (int64_t)low_bits(type.bits - is_signed);
  int64_t least = is_signed ? -most - 1 : 0;
  for (size_t lane = span.begin; lane < span.end; lane++) {
    int64_t x = (int64_t)join(value->low[lane], value->high[lane]);
    if (x < least || x > most)
      value->low[lane] = (uint32_t)(x < least ? least : most);
  }
}

VECTORISED static void from_words(const isa_wave *wave, const computation *c, row_pair *value,
                                  lane_span span) {
  number_type type = c->result.type;
  if (!is_float(type)) {
    if (c->clamps)
      saturate(value, type, span);
    return;
  }
  if (c->wide && type.bits != 64)
    narrow_float(value, type, span);
  if (c->clamps || c->output_exponent)
    scale_and_clamp(wave, c, value, span);
  if (flushes(wave, c, type, KEEPS_IN_RESULTS))
    flush_subnormals(value, type, span);
}

// Makes `value` the whole register, given that it held `old`.
INLINE void place_in_field(const operand *to, uint32_t *value, const uint32_t *old,
                           lane_span span) {
  unsigned bits = to->field_bits && to->field_bits < to->type.bits ? to->field_bits : to->type.bits;
  unsigned shift = to->field_shift;
  uint32_t field = (uint32_t)low_bits(bits);
  uint32_t sign = to->rest == REST_SIGN ? field ^ field >> 1 : 0;
  uint32_t kept = to->rest == REST_KEEP ? ~(field << shift) : 0;
  FOR_SPAN(lane, span) {
    value[lane] = (((value[lane] & field) ^ sign) - sign) << shift | (old[lane] & kept);
  }
}

INLINE void write_mask(isa_wave *wave, const computation *c, uint64_t mask) {
  write_scalar(wave, &c->result, mask);
  if (c->writes_exec)
    write_sgprs(wave, ISA_EXEC, wave->lane_count, mask);
}

INLINE void write_result(isa_wave *wave, const computation *c, row_pair *value, uint64_t lanes,
                         lane_span span) {
  const operand *to = &c->result;
  if (to->type.kind == KIND_MASK) {
    uint64_t mask = to_mask(value->low, span);
    write_mask(wave, c, (c->inverts ? ~mask : mask) & lanes);
    return;
  }
  bool has_field = to->field_bits || to->type.bits < 32;
  if (to->place == IN_SGPR) {
    isa_vgpr old;
    fill_row(old, wave->sgpr[to->value]);
    place_in_field(to, value->low, old, span);
    wave->sgpr[to->value] = value->low[span.begin];
    return;
  }
  uint32_t *row = vector_row(wave, to);
  if (has_field)
    place_in_field(to, value->low, row, span);
  copy_active(row, value->low, lanes, span);
  if (to->type.bits == 64)
    copy_active(row + ISA_MAX_LANES, value->high, lanes, span);
}

// Computations

static int rounding_of(const isa_wave *wave, const computation *c) {
  static const int directions[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  return c->truncates ? FE_TOWARDZERO : directions[mode_for(wave, c->result.type) & 3];
}

INLINE bool has_usual_mode(const isa_wave *wave, const computation *c) {
  return (wave->mode & MODE_FLOAT_BITS) == MODE_USUAL && !c->flushes && !c->truncates;
}

// Returns the flag's mask, and leaves the result's words in `low` and `high`. `first` stands in for
// the first source's rows, if it is not null.
INLINE uint64_t compute(isa_wave *wave, const computation *c, const rows *first, lane_span span,
                        bool all_plain, uint32_t *low, uint32_t *high) {
  row_pair spare[MAX_SOURCES];
  lane_work work;
  work.span = span;
  work.format = c->format;
  if (!(wave->mode & ISA_MODE_IEEE) && c->format.nan_rule == NAN_LOSES_IF_QUIET)
    work.format.nan_rule = NAN_LOSES;
  for (unsigned i = 0; i < MAX_SOURCES; i++)
    work.source[i] = (rows){isa_zero_row, isa_zero_row};
  for (unsigned i = 0, count = c->source_count; i < count; i++) {
    const operand *from = &c->source[i];
    rows raw = first && i == c->first_source ? *first : read_rows(wave, from, span, &spare[i]);
    bool as_it_is = all_plain || (from->plain && has_usual_mode(wave, c));
    work.source[i] = as_it_is ? raw : to_words(wave, c, from, raw, span, &spare[i]);
  }

  const operation *operations = c->wide ? isa_operations_64 : isa_operations_32;
  uint64_t flag = 0;
  if (c->flag_operation) {
    row_pair flags;
    work.low = flags.low;
    work.high = flags.high;
    operations[c->flag_operation].lanes(&work);
    flag = to_mask(flags.low, span);
  }
  work.low = low;
  work.high = high;
  operations[c->operation].lanes(&work);
  return flag;
}

VECTORISED static void run_parts(isa_wave *wave, const computation *part, unsigned count,
                                 uint64_t lanes, const rows *first) {
  // With no lane, masks are still cleared.
  lane_span span = lanes ? span_of(lanes) : (lane_span){0, 0};
  row_pair value[2];
  uint64_t flag = 0;
  for (unsigned i = 0; i < count; i++) {
    const computation *c = &part[i];
    bool usual_mode = has_usual_mode(wave, c);
    int rounding = usual_mode ? FE_TONEAREST : rounding_of(wave, c);
    if (rounding != FE_TONEAREST)
      fesetround(rounding);
    flag = compute(wave, c, first, span, false, value[i].low, value[i].high);
    if (!c->result.plain || !usual_mode)
      from_words(wave, c, &value[i], span);
    if (rounding != FE_TONEAREST)
      fesetround(FE_TONEAREST);
  }
  for (unsigned i = 0; i < count; i++)
    write_result(wave, &part[i], &value[i], lanes, span);
  if (part->flag_operation)
    write_scalar(wave, &part->flag, flag & lanes);
}

// Out of range, the first register is read and nothing is written.
static void run_indexed(isa_wave *wave, const instruction *self, unsigned indexed, uint32_t index) {
  computation c = self->alu.part[0];
  for (unsigned i = 0; i < MAX_SOURCES; i++) {
    operand *o = (1U << i) == INDEX_RESULT ? &c.result : &c.source[i];
    if (!(indexed >> i & 1) || !is_vector(o))
      continue;
    o->value += index;
    if (o->value + (o->type.bits == 64) <
        (o->place == IN_AGPR ? wave->agpr_count : wave->vgpr_count))
      continue;
    if (o == &c.result)
      return;
    o->value = 0;
  }
  run_parts(wave, &c, 1, active_lanes(wave), NULL);
}

bool isa_execute_vector(isa_wave *wave, const instruction *self, isa_stop *stop) {
  (void)stop;
  if (wave->gpr_index_mode)
    run_indexed(wave, self, wave->gpr_index_mode, wave->sgpr[ISA_M0] & 0xff);
  else
    run_parts(wave, self->alu.part, self->part_count, active_lanes(wave), NULL);
  return true;
}

// The common case, with nothing to convert. Whole groups of lanes go straight to their register.
VECTORISED bool isa_execute_plain(isa_wave *wave, const instruction *self, isa_stop *stop) {
  const computation *c = self->alu.part;
  uint64_t lanes = active_lanes(wave);
  if (!lanes || wave->gpr_index_mode || (wave->mode & MODE_FLOAT_BITS) != MODE_USUAL)
    return isa_execute_vector(wave, self, stop);
  lane_span span = span_of(lanes);
  bool in_place = is_vector(&c->result) && fills_span(lanes, span);
  row_pair value;
  uint32_t *low = in_place ? vector_row(wave, &c->result) : value.low;
  uint32_t *high = in_place && c->result.type.bits == 64 ? low + ISA_MAX_LANES : value.high;
  uint64_t flag = compute(wave, c, NULL, span, true, low, high);
  if (!in_place)
    write_result(wave, c, &value, lanes, span);
  if (c->flag_operation)
    write_scalar(wave, &c->flag, flag & lanes);
  return true;
}

// The commonest of all in unoptimised code.
VECTORISED bool isa_execute_vector_move(isa_wave *wave, const instruction *self, isa_stop *stop) {
  const computation *c = self->alu.part;
  uint64_t lanes = active_lanes(wave);
  if (!lanes || wave->gpr_index_mode)
    return isa_execute_vector(wave, self, stop);
  lane_span span = span_of(lanes);
  row_pair spare;
  copy_active(vector_row(wave, &c->result), read_rows(wave, c->source, span, &spare).low, lanes,
              span);
  return true;
}

bool isa_execute_vector_relative(isa_wave *wave, const instruction *self, isa_stop *stop) {
  (void)stop;
  run_indexed(wave, self, self->indexed, wave->sgpr[ISA_M0]);
  return true;
}

// The scalar ALU's floats, which mean what the vector ALU's do.
bool isa_execute_uniform(isa_wave *wave, const instruction *self, isa_stop *stop) {
  (void)stop;
  run_parts(wave, self->alu.part, self->part_count, 1, NULL);
  return true;
}

bool isa_execute_dpp(isa_wave *wave, const instruction *self, isa_stop *stop) {
  (void)stop;
  const lane_pattern *pattern = &self->alu.pattern;
  const computation *c = self->alu.part;
  uint64_t active = active_lanes(wave);
  uint64_t lanes = active & pattern->enabled;
  row_pair spare;
  rows raw = read_rows(wave, &c->source[c->first_source], (lane_span){0, ISA_MAX_LANES}, &spare);
  row_pair moved = {0};
  FOR_ACTIVE(lane, lanes) {
    int from = (int)pattern->from[lane];
    if (has_source_lane(pattern, active, lane))
      put_bits(&moved, lane, join(raw.low[from], raw.high[from]));
    else if (!pattern->zero_fills)
      lanes &= ~(UINT64_C(1) << lane);
  }
  run_parts(wave, c, self->part_count, lanes, &(rows){moved.low, moved.high});
  return true;
}
