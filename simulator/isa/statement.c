// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The syntax of LLVM's AMDGPU disassembly: words, registers, constants and modifiers.
#include "statement.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

bool isa_is_among(const char *name, const char *names) {
  size_t length = strlen(name);
  for (const char *at = names; length && (at = strstr(at, name)); at++)
    if ((at == names || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
      return true;
  return false;
}

static bool is_modifier(const char *word) {
  return word[strcspn(word, ":[(")] == ':' ||
         isa_is_among(
             word, "glc slc dlc scc sc0 sc1 nt offen idxen lds clamp row_mirror row_half_mirror");
}

// Ends the word at `text`, which may have separators inside brackets. Returns what follows.
static char *end_word(char *text) {
  for (int depth = 0; *text; text++) {
    depth += (*text == '(' || *text == '[') - (*text == ')' || *text == ']');
    if (depth == 0 && (*text == ' ' || *text == ',')) {
      *text = '\0';
      return text + 1;
    }
  }
  return text;
}

void isa_split_statement(statement *s, char *text) {
  s->operand_count = s->modifier_count = s->operands_taken = s->modifiers_taken = 0;
  s->rest = NULL;
  s->mnemonic = text + strspn(text, " \t");
  text = end_word(s->mnemonic);
  while (*(text += strspn(text, " ,"))) {
    char *word = text;
    text = end_word(word);
    if (is(word, "::")) {
      s->rest = text;
      return;
    }
    if (s->operand_count == MAX_WORDS || s->modifier_count == MAX_WORDS)
      s->failed = true;
    else if (is_modifier(word))
      s->modifiers[s->modifier_count++] = word;
    else
      s->operands[s->operand_count++] = word;
  }
}

bool isa_statement_understood(const statement *s) {
  return !s->failed && s->operands_taken == s->operand_count &&
         s->modifiers_taken == low_bits(s->modifier_count);
}

bool isa_parse_type(const char *name, number_type *type) {
  static const struct {
    const char *prefix;
    number_kind kind;
  } kinds[] = {{"bf", KIND_BFLOAT},   {"f", KIND_FLOAT},    {"b", KIND_UNSIGNED},
               {"iu", KIND_UNSIGNED}, {"u", KIND_UNSIGNED}, {"i", KIND_SIGNED}};
  for (size_t i = 0; i < COUNT_OF(kinds); i++) {
    if (!starts_with(name, kinds[i].prefix))
      continue;
    char *end = NULL;
    unsigned long bits = strtoul(name + strlen(kinds[i].prefix), &end, 10);
    if (*end || bits < (kinds[i].kind >= KIND_FLOAT ? 16 : 4) || bits > 64)
      return false;
    *type = (number_type){kinds[i].kind, bits};
    return true;
  }
  return false;
}

bool isa_parse_element_type(const statement *s, const char *name, number_type *type) {
  if (!isa_is_among(name, "fp8 bf8 fp6 bf6 fp4"))
    return isa_parse_type(name, type);
  if (s->chip->fnuz_floats)
    type->kind = *name == 'b' ? KIND_BFLOAT_FNUZ : KIND_FLOAT_FNUZ;
  else
    type->kind = *name == 'b' ? KIND_BFLOAT : KIND_FLOAT;
  type->bits = name[2] - '0';
  return true;
}

void isa_cut_encoding(char *name) {
  static const char *const encodings[] = {"dual_", "_e32", "_e64", "_dpp", "_sdwa"};
  for (size_t i = 0; i < COUNT_OF(encodings); i++)
    cut(name, encodings[i]);
}

// Operands

const char *isa_take_word(statement *s) {
  return s->operands_taken < s->operand_count ? s->operands[s->operands_taken++] : "";
}

bool isa_take_off(statement *s) {
  bool off = s->operands_taken < s->operand_count && is(s->operands[s->operands_taken], "off");
  s->operands_taken += off;
  return off;
}

static bool parse_named_register(const char *text, operand *out) {
  static const struct {
    const char *name;
    unsigned index;
  } names[] = {{"vcc", ISA_VCC},
               {"exec", ISA_EXEC},
               {"m0", ISA_M0},
               {"flat_scratch", ISA_FLAT_SCRATCH},
               {"xnack_mask", SGPR_XNACK_MASK},
               {"src_scc", SGPR_SCC},
               {"src_shared_base", ISA_SHARED_BASE},
               {"src_private_base", ISA_PRIVATE_BASE}};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    if (starts_with(text, names[i].name)) {
      out->place = IN_SGPR;
      out->value = names[i].index + starts_with(text + strlen(names[i].name), "_hi");
      return true;
    }
  }
  return false;
}

// "v3", "v3.h", "s[4:7]" and the like.
static bool parse_numbered_register(statement *s, const char *text, operand *out) {
  size_t letters = starts_with(text, "ttmp") ? 4 : 1;
  const char *digits = text + letters + (text[letters] == '[');
  if (!strchr("stva", *text) || !isdigit((unsigned char)*digits))
    return false;
  char *end = NULL;
  unsigned first = strtoul(digits, &end, 10);
  unsigned past = (*end == ':' ? strtoul(end + 1, &end, 10) : first) + 1;
  if (*end == '.') {
    out->field_bits = 16;
    out->field_shift = end[1] == 'h' ? 16 : 0;
  }
  out->value = first + (*text == 't' ? ISA_TTMP0 : 0);
  out->place = IN_SGPR;
  if (*text == 'v' || *text == 'a') {
    out->place = *text == 'v' ? IN_VGPR : IN_AGPR;
    out->register_count = past - first;
    unsigned *needed = *text == 'v' ? &s->vgprs_needed : &s->agprs_needed;
    *needed = past > *needed ? past : *needed;
  }
  return true;
}

// The inline floats are few, and strtod would follow the program's locale.
static bool parse_inline_float(const char *text, operand *out) {
  static const struct {
    const char *text;
    double value;
  } floats[] = {{"0.5", 0.5}, {"1.0", 1}, {"2.0", 2}, {"4.0", 4}, {"0.159", 0x1.45f306dc9c882p-3}};
  number_type type = out->type;
  if (!is_float(type) || type.bits < 16)
    type = (number_type){KIND_FLOAT, type.bits == 64 ? 64 : 32};
  bool negative = *text == '-';
  for (size_t i = 0; i < COUNT_OF(floats); i++) {
    if (starts_with(text + negative, floats[i].text)) {
      out->value = isa_float_bits(negative ? -floats[i].value : floats[i].value, type);
      return true;
    }
  }
  return false;
}

// Inline integers are printed in decimal, and literals, which have 32 bits, in hexadecimal.
static bool parse_integer(const char *text, operand *out) {
  char *end = NULL;
  uint64_t value = strtoull(text, &end, 0);
  if (out->type.bits != 64)
    value = (uint32_t)value;
  else if (starts_with(text, "0x") && value <= UINT32_MAX && is_float(out->type))
    value <<= 32;
  else if (starts_with(text, "0x") && value <= UINT32_MAX && out->type.kind == KIND_SIGNED)
    value = sign_extend(value, 32);
  out->value = value;
  return end != text;
}

static bool skip(const char **text, const char *prefix) {
  bool found = starts_with(*text, prefix);
  *text += found ? strlen(prefix) : 0;
  return found;
}

operand isa_take_source(statement *s, number_type type) {
  const char *text = isa_take_word(s);
  operand out = {.type = type};
  bool negative_number = *text == '-' && isdigit((unsigned char)text[1]);
  out.negate = skip(&text, "neg(") || (!negative_number && skip(&text, "-"));
  out.absolute = skip(&text, "|");
  out.sign_extends = skip(&text, "sext(");
  skip(&text, "lit(");
  bool parsed = *text && (starts_with(text, "null") || parse_named_register(text, &out) ||
                          parse_numbered_register(s, text, &out) ||
                          parse_inline_float(text, &out) || parse_integer(text, &out));
  s->failed |= !parsed;
  return out;
}

operand isa_take_result(statement *s, number_type type) {
  operand out = isa_take_source(s, type);
  return out.place == IN_CONSTANT ? sgpr_operand(SGPR_SINK, type) : out;
}

// Modifiers

const char *isa_take_modifier(statement *s, const char *name) {
  for (unsigned i = 0; i < s->modifier_count; i++) {
    const char *text = s->modifiers[i];
    if (skip(&text, name) && (!*text || skip(&text, ":"))) {
      s->modifiers_taken |= 1U << i;
      return text;
    }
  }
  return NULL;
}

int32_t isa_take_number(statement *s, const char *name, int32_t otherwise) {
  const char *text = isa_take_modifier(s, name);
  return text ? (int32_t)strtol(text, NULL, 0) : otherwise;
}

uint32_t isa_take_list(statement *s, const char *name, unsigned bits, uint32_t otherwise,
                       unsigned *count) {
  const char *text = isa_take_modifier(s, name);
  uint32_t list = text ? 0 : otherwise;
  unsigned length = 0;
  for (; text && *text; text++)
    if (isdigit((unsigned char)*text))
      list |= (uint32_t)(*text - '0') << (bits * length++);
  if (count)
    *count = length;
  return list;
}

void isa_take_sdwa_field(statement *s, const char *name, operand *o) {
  const char *text = isa_take_modifier(s, name);
  if (!text || is(text, "DWORD"))
    return;
  o->field_bits = starts_with(text, "BYTE_") ? 8 : 16;
  o->field_shift = (text[strlen(text) - 1] - '0') * o->field_bits;
}

unsigned isa_take_cache_bits(statement *s) {
  static const struct {
    const char *name;
    unsigned bit;
  } names[] = {{"glc", ISA_GLC}, {"sc0", ISA_GLC}, {"slc", ISA_SLC}, {"nt", ISA_SLC},
               {"scc", ISA_SC1}, {"sc1", ISA_SC1}, {"dlc", ISA_DLC}};
  static const char *const scopes[] = {"SCOPE_CU", "SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS"};
  unsigned bits = 0;
  for (size_t i = 0; i < COUNT_OF(names); i++)
    bits |= isa_take_modifier(s, names[i].name) ? names[i].bit : 0;
  const char *scope = isa_take_modifier(s, "scope");
  for (unsigned i = 0; scope && i < COUNT_OF(scopes); i++)
    bits |= is(scope, scopes[i]) ? i << ISA_SCOPE_SHIFT : 0;
  const char *hint = isa_take_modifier(s, "th");
  return bits | (hint && strstr(hint, "RETURN") ? ISA_GLC : 0);
}
