// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One line of the disassembler's text, taken apart. A decoder takes the operands in order and the
// modifiers by name; a statement with anything left over or malformed is not implemented.
#ifndef SIMULATOR_ISA_STATEMENT_H
#define SIMULATOR_ISA_STATEMENT_H

#include "instruction.h"

enum { MAX_TEXT = 256, MAX_WORDS = 12 };

typedef struct {
  const isa_chip *chip;
  unsigned lane_count;
  char *mnemonic;
  char *operands[MAX_WORDS], *modifiers[MAX_WORDS];
  unsigned operand_count, modifier_count, operands_taken, modifiers_taken;
  unsigned vgprs_needed, agprs_needed;
  bool failed;
  char *rest; // the second instruction of a dual one, or null
} statement;

// Splits `text` in place, up to its end or "::".
void isa_split_statement(statement *s, char *text);
bool isa_statement_understood(const statement *s);

// "" when none is left.
const char *isa_take_word(statement *s);
operand isa_take_source(statement *s, number_type type);
operand isa_take_result(statement *s, number_type type);
// Skips the next operand if it is "off".
bool isa_take_off(statement *s);

// The text after "name:", "" for a bare name, or null.
const char *isa_take_modifier(statement *s, const char *name);
int32_t isa_take_number(statement *s, const char *name, int32_t otherwise);
// Of "name:[1,0,3]": the elements, `bits` each, first lowest. `count` may be null.
uint32_t isa_take_list(statement *s, const char *name, unsigned bits, uint32_t otherwise,
                       unsigned *count);
// Of "name:BYTE_1" or "name:WORD_0".
void isa_take_sdwa_field(statement *s, const char *name, operand *o);
unsigned isa_take_cache_bits(statement *s);

// Whether `name` is one of `names`, which have spaces between them.
bool isa_is_among(const char *name, const char *names);
// Reads a name such as "f32". False if it is none.
bool isa_parse_type(const char *name, number_type *type);
// Also reads the small floats, such as "bf8", as the chip has them.
bool isa_parse_element_type(const statement *s, const char *name, number_type *type);
// Removes a suffix such as "_e64" from a mnemonic.
void isa_cut_encoding(char *name);

static inline bool is(const char *text, const char *other) { return strcmp(text, other) == 0; }

static inline bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

// Removes the first `part` from `text`, if there is one.
static inline bool cut(char *text, const char *part) {
  char *found = strstr(text, part);
  if (found)
    memmove(found, found + strlen(part), strlen(found + strlen(part)) + 1);
  return found != NULL;
}

static inline operand sgpr_operand(unsigned index, number_type type) {
  return (operand){.place = IN_SGPR, .value = index, .type = type};
}

// The decoders. Each returns false, having taken nothing, if the mnemonic is not of its kind.
bool isa_decode_control(statement *s, instruction *out);
bool isa_decode_cross_lane(statement *s, instruction *out);
bool isa_decode_memory(statement *s, instruction *out);
bool isa_decode_matrix(statement *s, instruction *out);
bool isa_decode_conversion(statement *s, instruction *out);
// Takes whatever the others leave.
bool isa_decode_alu(statement *s, instruction *out);
bool isa_take_lane_pattern(statement *s, lane_pattern *pattern);

#endif
