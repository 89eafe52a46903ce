// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Decodes MFMA and WMMA, dense and sparse. The mnemonic gives the shape and the types, and the
// generation gives the way that the matrices lie in the lanes.
#include "elements.h"
#include "statement.h"

#include <stdlib.h>

typedef struct {
  unsigned depth; // K
  bool sparse;
  number_type result, factor[2];
} product;

// In the f8f6f4 instructions, cbsz and blgp name the formats.
static bool take_format(statement *s, const char *modifier, number_type *type) {
  static const char *const formats[] = {"fp8", "bf8", "fp6", "bf6", "fp4"};
  uint32_t format = isa_take_number(s, modifier, 0);
  return format < COUNT_OF(formats) && isa_parse_element_type(s, formats[format], type);
}

static bool parse_factor_types(statement *s, char *name, matrix_instruction *m, product *p) {
  if (is(name, "f8f6f4"))
    return take_format(s, "cbsz", &p->factor[0]) && take_format(s, "blgp", &p->factor[1]);
  m->truncates = cut(name, "x");
  char *second = strchr(name, '_');
  if (second)
    *second++ = '\0';
  return isa_parse_element_type(s, name, &p->factor[0]) &&
         isa_parse_element_type(s, second ? second : name, &p->factor[1]);
}

// "f32_32x32x4_2b_bf16", or before gfx942 "f32_32x32x4bf16_1k". The blocks show in the size of D.
static bool parse_shape(statement *s, char *name, matrix_instruction *m, product *p) {
  cut(name, "_1k");
  char *at = strchr(name, '_');
  if (!at)
    return false;
  *at = '\0';
  m->size = strtoul(at + 1, &at, 10);
  if (*at != 'x' || strtoul(at + 1, &at, 10) != m->size || *at != 'x')
    return false;
  p->depth = strtoul(at + 1, &at, 10);
  char *blocks = strstr(at, "b_");
  at = blocks ? blocks + strlen("b_") : at + (*at == '_');
  return isa_parse_type(name, &p->result) && parse_factor_types(s, at, m, p);
}

static void take_operands(statement *s, matrix_instruction *m, const product *p) {
  m->result = isa_take_result(s, p->result);
  for (size_t i = 0; i < 2; i++) {
    m->factor[i].registers = isa_take_source(s, p->factor[i]);
    m->factor[i].lane_mask = ISA_MAX_LANES - 1;
  }
  if (p->sparse) {
    m->addend = m->result;
    m->index = isa_take_source(s, (number_type){KIND_UNSIGNED, 2});
    s->failed |= !is_vector(&m->index);
  } else {
    m->addend = isa_take_source(s, p->result);
  }
  m->result_pitch = p->result.bits;
}

// Shares a line of the factor among `groups` lanes.
static void spread(matrix_instruction *m, const product *p, size_t which, unsigned groups) {
  matrix_factor *f = &m->factor[which];
  unsigned length = p->sparse && which == 0 ? p->depth / 2 : p->depth;
  f->groups = groups;
  f->run = f->items = length / groups;
}

// The register holds as many sets of indices as fit.
static void choose_indices(matrix_instruction *m, unsigned set) {
  m->index.field_bits = 2 * m->factor[0].items;
  m->index.field_shift = set * m->index.field_bits % 32;
}

// MFMA

static void take_broadcasts(statement *s, matrix_instruction *m) {
  static const struct {
    uint8_t mask, offset;
  } b_lanes[] = {{63, 0}, {31, 0}, {31, 32}, {63, 16}, {15, 0}, {15, 16}, {15, 32}, {15, 48}};
  uint32_t cbsz = isa_take_number(s, "cbsz", 0);
  uint32_t abid = isa_take_number(s, "abid", 0);
  uint32_t blgp = isa_take_number(s, "blgp", 0) % COUNT_OF(b_lanes);
  // The manuals leave a block that does not exist undefined.
  s->failed |= 1U << cbsz > m->blocks || (cbsz && abid >> cbsz);
  if (cbsz) {
    m->factor[0].lane_mask &= ~(((1U << cbsz) - 1) * m->size);
    m->factor[0].lane_offset = abid * m->size;
  }
  m->factor[1].lane_mask = b_lanes[blgp].mask;
  m->factor[1].lane_offset = b_lanes[blgp].offset;
}

// Of f64, which ignores the broadcasts of A. From gfx942, blgp's bits negate.
static void take_negations(statement *s, matrix_instruction *m) {
  isa_take_modifier(s, "cbsz");
  isa_take_modifier(s, "abid");
  uint32_t negated = isa_take_list(s, "neg", 1, 0, NULL);
  for (size_t i = 0; i < 2; i++)
    m->factor[i].negated = negated >> i & 1 ? 3 : 0;
  m->addend.negate = negated >> 2 & 1;
}

static void take_scales(statement *s, matrix_instruction *m) {
  uint32_t low = isa_take_list(s, "op_sel", 1, 0, NULL);
  uint32_t high = isa_take_list(s, "op_sel_hi", 1, 7, NULL);
  for (size_t i = 0; i < 2; i++) {
    operand *scale = &m->factor[i].scale;
    *scale = isa_take_source(s, TYPE_F32);
    unsigned byte = (low >> i & 1) | (high >> i & 1) << 1;
    use_as_scale(scale, scale->place == IN_CONSTANT ? mantissa_bits(TYPE_F32) : 8 * byte);
  }
}

static void take_mfma(statement *s, matrix_instruction *m, const product *p) {
  unsigned elements = m->result.register_count * 32U * ISA_MAX_LANES / p->result.bits;
  m->blocks = elements / (m->size * m->size);
  m->result_run = p->result.bits == 64 ? 1 : 4;
  m->flushes = s->chip->flushes_half_products && p->factor[0].bits == 16;
  for (size_t i = 0; i < 2; i++) {
    spread(m, p, i, ISA_MAX_LANES / (m->size * m->blocks));
    // Eight registers are two operands of four, for the two halves of a line.
    if (m->factor[i].registers.register_count == 8)
      m->factor[i].run /= 2;
  }
  if (m->scales)
    take_scales(s, m);
  if (p->sparse) {
    uint32_t abid = isa_take_number(s, "abid", 0);
    choose_indices(m, isa_take_number(s, "cbsz", 0) % 4 ? 0 : abid);
  } else if (p->result.bits == 64) {
    take_negations(s, m);
  } else if (p->depth * m->size < MAX_MATRIX_ELEMENTS) { // else it is f8f6f4
    take_broadcasts(s, m);
  }
}

// WMMA

// Each 16 lanes hold all of A and B, and form their own rows of D from their own copy.
static void lay_out_gfx11(statement *s, matrix_instruction *m, const product *p) {
  m->replicated = true;
  m->blocks = s->lane_count / m->size;
  spread(m, p, 0, 1);
  spread(m, p, 1, 1);
  m->result_pitch = 32;
  if (p->result.bits != 16)
    return;
  m->result.field_bits = 16;
  m->result.field_shift = isa_take_list(s, "op_sel", 1, 0, NULL) & 4 ? 16 : 0;
  m->result.rest = REST_KEEP;
  if (is_vector(&m->addend))
    m->addend.field_shift = m->result.field_shift;
}

// In a wave32 the manual orders the 16-bit elements of a line otherwise, but alike in A and B.
static void lay_out_gfx12(statement *s, matrix_instruction *m, const product *p) {
  unsigned groups = s->lane_count / m->size;
  unsigned bits = p->factor[0].bits;
  m->blocks = 1;
  m->result_run = m->size / groups;
  m->result_interleaved = groups == 4;
  for (size_t i = 0; i < 2; i++) {
    spread(m, p, i, groups);
    if (m->factor[i].items * bits < 32) // a lane holds a whole register or nothing
      spread(m, p, i, groups / 2);
    m->factor[i].interleaved = m->factor[i].groups == 4 && bits < 16;
  }
  if (p->sparse)
    choose_indices(m, isa_take_number(s, "index_key", 0));
}

static void take_wmma(statement *s, matrix_instruction *m, const product *p) {
  if (s->chip->generation == ISA_GFX11)
    lay_out_gfx11(s, m, p);
  else
    lay_out_gfx12(s, m, p);
  uint32_t low = isa_take_list(s, "neg_lo", 1, 0, NULL);
  if (!is_float(p->result)) {
    m->clamps = isa_take_modifier(s, "clamp");
    for (size_t i = 0; i < 2; i++)
      m->factor[i].registers.type.kind = low >> i & 1 ? KIND_SIGNED : KIND_UNSIGNED;
    return;
  }
  uint32_t high = isa_take_list(s, "neg_hi", 1, 0, NULL);
  for (size_t i = 0; i < 2; i++)
    m->factor[i].negated = (low >> i & 1) | (high >> i & 1) << 1;
  m->addend.negate = low >> 2 & 1;
  m->addend.absolute = high >> 2 & 1;
}

// The executor relies on a layout that fills its registers exactly.
static bool is_consistent(const matrix_instruction *m) {
  for (const matrix_factor *f = m->factor; f < m->factor + 2; f++)
    if (f->items * f->registers.type.bits != f->registers.register_count * 32 ||
        m->size * m->blocks * f->groups * f->items > MAX_MATRIX_ELEMENTS)
      return false;
  return !is_vector(&m->addend) || m->addend.register_count == m->result.register_count;
}

bool isa_decode_matrix(statement *s, instruction *out) {
  static const struct {
    const char *prefix;
    void (*take)(statement *s, matrix_instruction *m, const product *p);
    bool sparse, scales;
  } families[] = {
      {"v_mfma_scale_", take_mfma, false, true}, {"v_mfma_", take_mfma, false, false},
      {"v_smfmac_", take_mfma, true, false},     {"v_wmma_", take_wmma, false, false},
      {"v_swmmac_", take_wmma, true, false},
  };
  for (size_t i = 0; i < COUNT_OF(families); i++) {
    if (!starts_with(s->mnemonic, families[i].prefix))
      continue;
    matrix_instruction *m = &out->matrix;
    product p = {.sparse = families[i].sparse};
    m->scales = families[i].scales;
    out->execute = isa_execute_matrix;
    s->failed |= !parse_shape(s, s->mnemonic + strlen(families[i].prefix), m, &p);
    if (s->failed)
      return true;
    take_operands(s, m, &p);
    s->failed |= !is_vector(&m->result);
    if (!s->failed)
      families[i].take(s, m, &p);
    s->failed |= !is_consistent(m);
    return true;
  }
  return false;
}
