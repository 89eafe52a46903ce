// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Decodes the instructions of both ALUs into computations. Every encoding's way to pick a part of a
// register (op_sel, SDWA, true16) ends as an operand's field.
#include "alu_table.h"
#include "statement.h"

#include <stdio.h>

// What a mnemonic says.
typedef struct {
  const alu_entry *entry;
  number_type result, source;
  number_type first_source; // differs in a dot product of two kinds of small float
  bool scalar;              // executes once, not for each lane
  bool packed, sdwa, legacy, ignores_nan;
  bool compares_to_exec, compares_immediate, saves_exec, copies_exec;
  int source_byte; // of v_cvt_f32_ubyteN, or -1
} mnemonic;

static bool cut_type(const statement *s, char *name, number_type *type) {
  char *last = strrchr(name, '_');
  bool found = last && isa_parse_element_type(s, last + 1, type);
  if (found)
    *last = '\0';
  return found;
}

static bool cut_types(const statement *s, char *name, mnemonic *m) {
  char *byte = strstr(name, "_ubyte");
  m->source_byte = byte ? byte[strlen("_ubyte")] - '0' : -1;
  if (byte) {
    *byte = '\0';
    m->source = TYPE_U32;
  } else if (!cut_type(s, name, &m->source)) {
    return false;
  }
  m->first_source = m->source;
  if (is_float(m->source) && m->source.bits < 16 &&
      !(starts_with(name, "dot") && cut_type(s, name, &m->first_source)))
    return false;
  if (!cut_type(s, name, &m->result))
    m->result = m->source;
  return true;
}

static bool cut_letter_after(char *name, const char *prefix, char letter) {
  char *at = name + strlen(prefix);
  bool found = starts_with(name, prefix) && *at == letter;
  if (found)
    memmove(at, at + 1, strlen(at));
  return found;
}

static bool parse_mnemonic(const statement *s, mnemonic *m) {
  char *name = s->mnemonic;
  if (!starts_with(name, "s_") && !starts_with(name, "v_"))
    return false;
  m->scalar = *name == 's' || starts_with(name, "v_s_");
  name += starts_with(name, "v_s_") ? 4 : 2;
  m->packed = starts_with(name, "pk_") && cut(name, "pk_");
  m->sdwa = strstr(name, "_sdwa");
  isa_cut_encoding(name);
  m->legacy = strstr(name, "legacy");
  m->ignores_nan = cut(name, "_num");
  m->saves_exec = cut(name, "_saveexec");
  m->copies_exec = cut(name, "_wrexec");
  m->compares_to_exec = cut_letter_after(name, "cmp", 'x');
  m->compares_immediate = cut_letter_after(name, "cmp", 'k');
  if (!cut_types(s, name, m))
    return false;

  char stem[MAX_TEXT];
  const char *suffix = "";
  if (isa_is_among(name, "cvt cvt_pk") && !is_float(m->result))
    suffix = m->result.kind == KIND_SIGNED ? "_signed" : "_unsigned";
  else if (is(name, "mad") && m->result.bits == 64)
    suffix = "_co";
  snprintf(stem, sizeof stem, "%s%s", name, suffix);
  m->entry = isa_find_alu_entry(stem, m->scalar, is_float(m->source));
  return m->entry != NULL;
}

// Operands

static number_type mask_type(const statement *s) { return (number_type){KIND_MASK, s->lane_count}; }

static operand constant(uint64_t value) { return (operand){.value = value, .type = TYPE_U32}; }

static void select_half(operand *o, bool high) {
  o->field_bits = 16;
  o->field_shift = high ? 16 : 0;
}

static operand take_immediate(statement *s, number_type type) {
  operand o = isa_take_source(s, type);
  o.value = type.kind == KIND_SIGNED ? (uint32_t)sign_extend(o.value, 16) : o.value & 0xffff;
  return o;
}

// An inline constant is one element. From gfx11 it stands for both halves.
static operand take_float_elements(statement *s, number_type type) {
  bool is_inline =
      s->operands_taken < s->operand_count && !starts_with(s->operands[s->operands_taken], "0x");
  operand o = isa_take_source(s, type);
  if (o.place == IN_CONSTANT && is_inline && type.bits == 16 && s->chip->generation >= ISA_GFX11)
    o.value = (o.value & 0xffff) * 0x10001;
  o.type = TYPE_U32;
  return o;
}

// The modifiers of a float dot product's factors apply to their elements, so the operation gets
// them as its last source.
static operand take_dot_rules(statement *s, const mnemonic *m, computation *c) {
  uint32_t negate[] = {isa_take_list(s, "neg_lo", 1, 0, NULL),
                       isa_take_list(s, "neg_hi", 1, 0, NULL)};
  uint32_t select[] = {0, 3};
  if (m->source.bits == 16 && m->result.bits == 32) {
    select[0] = isa_take_list(s, "op_sel", 1, 0, NULL);
    select[1] = isa_take_list(s, "op_sel_hi", 1, 3, NULL);
  }
  dot_rules rules = {.kinds = {m->first_source.kind, m->source.kind},
                     .swapped = (select[0] & 3) | (~select[1] & 3) << 2,
                     .negated = (negate[0] & 3) | (negate[1] & 3) << 2,
                     .flushes = s->chip->flushes_half_products || m->result.kind == KIND_BFLOAT};
  for (unsigned i = 0; i < 2; i++) {
    rules.negated ^= c->source[i].negate ? 5 << i : 0;
    c->source[i].negate = false;
    s->failed |= c->source[i].absolute;
  }
  c->source[2].negate ^= negate[0] >> 2 & 1;
  c->source[2].absolute |= m->source.bits == 8 && negate[1] >> 2 & 1;
  return constant(BIT_CAST(uint32_t, dot_rules, rules));
}

static operand take_source(statement *s, const mnemonic *m, computation *c, char letter) {
  switch (letter) {
  case 's':
    if (m->entry->traits & MIXED) {
      bool half = isa_take_list(s, "op_sel_hi", 1, 0, NULL) >> c->source_count & 1;
      return isa_take_source(s, half ? TYPE_F16 : TYPE_F32);
    }
    if (c->source_count == 1 && (m->saves_exec || m->copies_exec))
      return sgpr_operand(ISA_EXEC, m->source);
    if (c->source_count == 1 && m->compares_immediate)
      return take_immediate(s, m->source);
    return isa_take_source(s, m->source);
  case 't':
    return isa_take_source(s, m->result);
  case 'u':
    return isa_take_source(s, TYPE_U32);
  case 'n':
    return isa_take_source(s, (number_type){KIND_SIGNED, m->source.bits == 16 ? 16 : 32});
  case 'b': {
    operand o = isa_take_source(s, m->source);
    o.type.kind = KIND_UNSIGNED;
    return o;
  }
  case 'e':
    return take_float_elements(s, m->source);
  case 'R':
    return take_dot_rules(s, m, c);
  case 'k':
    return take_immediate(s, m->source);
  case 'm':
    return s->operands_taken < s->operand_count ? isa_take_source(s, mask_type(s))
                                                : sgpr_operand(ISA_VCC, mask_type(s));
  case 'a':
    return c->result;
  case 'c':
    return sgpr_operand(SGPR_SCC, TYPE_U32);
  case 'l':
    return (operand){.place = IN_LANE_NUMBER, .type = TYPE_U32};
  case 'T':
    return constant(isa_take_number(s, "bitop3", 0));
  case 'S':
    return constant(isa_take_list(s, "neg_lo", 1, 0, NULL));
  default:
    return constant(letter - '0');
  }
}

static operand take_comparison_result(statement *s, const mnemonic *m) {
  if (m->scalar)
    return sgpr_operand(SGPR_SCC, (number_type){KIND_MASK, 32});
  if (m->compares_to_exec && s->chip->generation >= ISA_GFX10)
    return sgpr_operand(SGPR_SINK, mask_type(s));
  return isa_take_result(s, mask_type(s));
}

static void take_operands(statement *s, const mnemonic *m, computation *c) {
  for (const char *letter = m->entry->operands; *letter; letter++) {
    if (*letter == 'd' || *letter == 'D') {
      c->result = isa_take_result(s, *letter == 'd' ? m->result : TYPE_U32);
    } else if (*letter == 'M') {
      c->result = take_comparison_result(s, m);
    } else if (*letter == 'C') {
      c->flag = isa_take_result(s, mask_type(s));
    } else {
      operand source = take_source(s, m, c, *letter);
      c->source[c->source_count++] = source;
    }
  }
}

// Fields

static void take_sdwa(statement *s, computation *c) {
  isa_take_sdwa_field(s, "src0_sel", &c->source[0]);
  isa_take_sdwa_field(s, "src1_sel", &c->source[1]);
  isa_take_sdwa_field(s, "dst_sel", &c->result);
  const char *rest = isa_take_modifier(s, "dst_unused");
  if (rest && c->result.field_bits && !is(rest, "UNUSED_PAD"))
    c->result.rest = is(rest, "UNUSED_SEXT") ? REST_SIGN : REST_KEEP;
}

static void take_halves(statement *s, const mnemonic *m, computation *c) {
  unsigned traits = m->entry->traits;
  unsigned count = 0;
  uint32_t high = isa_take_list(s, "op_sel", 1, 0, &count);
  // The list ends with the result's bit, except in the packed encoding.
  bool high_result = traits & HIGH_RESULT;
  if (count && !(traits & MIXED))
    high_result = high >> --count & 1;
  high &= low_bits(count) & (c->operation == OP_fdot ? 4 : 7);
  high |= (traits & HIGH_FIRST ? 1 : 0) | (traits & HIGH_SECOND ? 2 : 0);
  for (unsigned i = 0; i < c->source_count; i++)
    if (high >> i & 1 && !(traits & MIXED && c->source[i].type.bits == 32))
      select_half(&c->source[i], true);
  if (high_result)
    select_half(&c->result, true);
  if (is(m->entry->operands, "dssa")) // the addend is the half that is written
    c->source[2].field_shift = c->result.field_shift;

  // gfx9 clears the other half in the instructions that it inherited, and keeps it in its own.
  bool inherited =
      s->chip->generation == ISA_GFX9 && !high_result && (c->source_count < 3 || m->legacy);
  if (c->result.type.bits == 16 && !m->scalar && !inherited && !(traits & PACKS))
    c->result.rest = REST_KEEP;
}

static void select_element(operand *o, unsigned bits, bool second) {
  if (bits == 16) {
    select_half(o, second);
  } else if (o->place != IN_CONSTANT) {
    o->value += second;
    o->register_count = is_vector(o);
  }
}

// Packed math: the same computation on two elements of 16 or 32 bits.
static void split_packed(statement *s, const mnemonic *m, computation part[2]) {
  uint32_t select[] = {isa_take_list(s, "op_sel", 1, 0, NULL),
                       isa_take_list(s, "op_sel_hi", 1, 7, NULL)};
  uint32_t negate[] = {isa_take_list(s, "neg_lo", 1, 0, NULL),
                       isa_take_list(s, "neg_hi", 1, 0, NULL)};
  part[1] = part[0];
  if (part[0].operation == OP_move) { // v_pk_mov_b32 takes an element from each of two sources
    part[1].source[0] = isa_take_source(s, m->source);
    select[1] = select[0] >> 1;
  }
  for (unsigned half = 0; half < 2; half++) {
    computation *c = &part[half];
    select_element(&c->result, m->result.bits, half);
    c->result.rest = m->result.bits == 16 ? REST_KEEP : REST_ZERO;
    for (unsigned i = 0; i < c->source_count; i++) {
      select_element(&c->source[i], m->source.bits, select[half] >> i & 1);
      c->source[i].negate ^= negate[half] >> i & 1;
    }
  }
}

// Each of the first two sources gives one field of the result; a third is common to both.
static void split_sources(computation part[2]) {
  part[0].source_count--;
  part[0].result.field_bits = part[0].result.type.bits;
  part[1] = part[0];
  part[1].source[0] = part[0].source[1];
  part[0].source[1] = part[1].source[1] = part[0].source[2];
  part[0].source[2] = part[1].source[2] = (operand){0};
  part[1].result.field_shift += part[1].result.field_bits;
  part[1].result.rest = REST_KEEP;
  if (part[0].result.field_bits == 8)
    part[0].result.rest = REST_KEEP;
}

static void split_swap(computation part[2]) {
  part[1] = part[0];
  part[1].source[0] = part[0].result;
  part[1].result = part[0].source[0];
  part[1].result.rest = part[0].result.rest;
}

// Computations

static computation describe(statement *s, const mnemonic *m) {
  const alu_entry *entry = m->entry;
  computation c = {
      .operation = is_float(m->source) ? entry->on_floats : entry->on_integers,
      .flag_operation = entry->flag,
      .format = {entry->traits & MIXED ? 32 : m->source.bits, m->source.kind == KIND_SIGNED,
                 m->ignores_nan ? NAN_LOSES : NAN_LOSES_IF_QUIET},
      .wide = entry->traits & (WIDE | MIXED),
      .inverts = entry->traits & INVERTED,
      .writes_exec = m->compares_to_exec || m->copies_exec,
      .clamps = isa_take_modifier(s, "clamp"),
      .clamps_nan = s->chip->generation >= ISA_GFX12,
      .scales = s->chip->generation >= ISA_GFX12,
      .flushes = entry->traits & FLUSHES && is_float(m->source),
      .truncates = entry->traits & TRUNCATES,
      .tests_result = entry->traits & TESTS_RESULT,
      .output_exponent =
          (int8_t)((isa_take_number(s, "mul", 0) - isa_take_number(s, "div", 0)) / 2),
  };
  // The operations themselves saturate at 32 bits.
  c.clamps |= entry->traits & SATURATES && m->result.bits < 32;
  if (entry->traits & PROPAGATES_NAN)
    c.format.nan_rule = NAN_WINS;
  if (entry->traits & OVERFLOWS && c.format.is_signed)
    c.flag_operation = entry->flag == OP_carry ? OP_add_overflow : OP_sub_overflow;
  return c;
}

static bool needs_wide_words(const operand *o) {
  return is_float(o->type) ? o->type.bits != 32 : o->type.kind != KIND_MASK && o->type.bits == 64;
}

static bool is_plain(const operand *o, bool wide, bool is_result) {
  if (o->type.kind == KIND_MASK || o->type.bits == 64)
    return !o->negate && !o->absolute;
  bool same_bits = o->type.kind == KIND_UNSIGNED || (is_result && o->type.kind == KIND_SIGNED);
  return o->type.bits == 32 && !o->field_bits && !o->negate && !o->absolute && (!wide || same_bits);
}

static void finish(computation *c, const mnemonic *m) {
  if (m->entry->traits & REVERSED) {
    operand first = c->source[0];
    c->source[0] = c->source[1];
    c->source[1] = first;
    c->first_source = 1;
  }
  c->clamps &= c->result.type.kind != KIND_MASK;
  c->wide |= needs_wide_words(&c->result) || (c->clamps && !is_float(c->result.type));
  for (unsigned i = 0; i < c->source_count; i++)
    c->wide |= needs_wide_words(&c->source[i]);
  for (unsigned i = 0; i < c->source_count; i++)
    c->source[i].plain = is_plain(&c->source[i], c->wide, false);
  c->result.plain = is_plain(&c->result, c->wide, true) && !c->clamps && !c->output_exponent;
  if (c->flag.place == IN_SGPR && c->flag.value == SGPR_SINK)
    c->flag_operation = OP_NONE;
}

// Fills one part, or two.
static unsigned take_computation(statement *s, const mnemonic *m, computation part[2]) {
  unsigned traits = m->entry->traits;
  *part = describe(s, m);
  take_operands(s, m, part);
  if (m->sdwa)
    take_sdwa(s, part);
  else if (!m->packed && !(part->operation == OP_fdot && m->result.bits == 32))
    take_halves(s, m, part);
  if (m->source_byte >= 0) {
    part->source[0].field_bits = 8;
    part->source[0].field_shift += m->source_byte * 8;
  }

  if (m->packed)
    split_packed(s, m, part);
  else if (traits & PACKS)
    split_sources(part);
  else if (traits & SWAPS)
    split_swap(part);
  unsigned count = m->packed || traits & (PACKS | SWAPS) ? 2 : 1;
  for (unsigned i = 0; i < count; i++)
    finish(&part[i], m);
  return count;
}

static executor *scalar_executor(const mnemonic *m, const computation *c) {
  if (is_float(m->source) || is_float(m->result))
    return isa_execute_uniform;
  if (m->saves_exec || m->copies_exec)
    return isa_execute_save_exec;
  if (c->operation == OP_move && c->source[0].type.bits == c->result.type.bits)
    return isa_execute_scalar_move;
  return isa_execute_scalar;
}

static executor *vector_executor(const instruction *decoded) {
  const computation *c = decoded->alu.part;
  bool plain = decoded->part_count == 1 && c->result.plain && !c->flushes && !c->truncates;
  for (unsigned i = 0; i < c->source_count; i++)
    plain &= c->source[i].plain;
  if (!plain)
    return isa_execute_vector;
  return c->operation == OP_move && !c->wide ? isa_execute_vector_move : isa_execute_plain;
}

bool isa_decode_alu(statement *s, instruction *out) {
  mnemonic m = {0};
  if (!parse_mnemonic(s, &m))
    return false;
  computation *part = out->alu.part;
  out->part_count = take_computation(s, &m, part);
  s->failed |= part->clamps && !is_float(m.result) && m.result.bits == 64;

  if (s->rest && isa_statement_understood(s)) {
    isa_split_statement(s, s->rest);
    m = (mnemonic){0};
    if (!parse_mnemonic(s, &m))
      return false;
    computation second[2];
    s->failed |= take_computation(s, &m, second) != 1;
    part[1] = second[0];
    out->part_count = 2;
  }

  unsigned relative = m.entry->traits & (RELATIVE_SOURCE | RELATIVE_RESULT);
  if (relative) {
    out->indexed = relative == RELATIVE_SOURCE ? INDEX_FIRST_SOURCE : INDEX_RESULT;
    out->execute = m.scalar ? isa_execute_scalar_relative : isa_execute_vector_relative;
  } else if (m.scalar) {
    out->execute = scalar_executor(&m, part);
  } else {
    out->execute =
        isa_take_lane_pattern(s, &out->alu.pattern) ? isa_execute_dpp : vector_executor(out);
  }
  return true;
}
