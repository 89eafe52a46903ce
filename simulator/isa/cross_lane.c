// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Instructions that move data between lanes, and the lane patterns of DPP.
#include "statement.h"

#include <stdlib.h>

enum { ROW = 16, NO_LANE = -1 };

// DPP

static int in_row(int lane, int place) {
  return place >= 0 && place < ROW ? (lane & -ROW) + place : NO_LANE;
}

static int in_wave(int lane) { return lane >= 0 && lane < ISA_MAX_LANES ? lane : NO_LANE; }

static int quad_perm(int lane, int list) { return (lane & -4) + (list >> (lane % 4 * 2) & 3); }
static int dpp8(int lane, int list) { return (lane & -8) + (list >> (lane % 8 * 3) & 7); }
static int row_left(int lane, int n) { return in_row(lane, (lane % ROW) + n); }
static int row_right(int lane, int n) { return in_row(lane, (lane % ROW) - n); }
static int row_rotate(int lane, int n) { return in_row(lane, (lane - n) & (ROW - 1)); }
static int row_xor(int lane, int n) { return lane ^ n; }
static int wave_shift(int lane, int n) { return in_wave(lane + n); }
static int wave_rotate(int lane, int n) { return (lane + n) & (ISA_MAX_LANES - 1); }
// The last lane of each row, or of the first half, goes to the next.
static int row_broadcast(int lane, int n) { return in_wave((lane & ~n) - 1); }

bool isa_take_lane_pattern(statement *s, lane_pattern *pattern) {
  static const struct {
    const char *name;
    int (*from)(int lane, int argument);
    unsigned list_bits;
    int argument; // in place of the modifier's own
  } controls[] = {
      {"quad_perm", quad_perm, 2, 0},     {"dpp8", dpp8, 3, 0},
      {"row_shl", row_left, 0, 0},        {"row_shr", row_right, 0, 0},
      {"row_ror", row_rotate, 0, 0},      {"row_share", in_row, 0, 0},
      {"row_newbcast", in_row, 0, 0},     {"row_xmask", row_xor, 0, 0},
      {"row_mirror", row_xor, 0, 15},     {"row_half_mirror", row_xor, 0, 7},
      {"row_bcast", row_broadcast, 0, 0}, {"wave_shl", wave_shift, 0, 1},
      {"wave_shr", wave_shift, 0, -1},    {"wave_rol", wave_rotate, 0, 1},
      {"wave_ror", wave_rotate, 0, -1},
  };
  for (size_t i = 0; i < COUNT_OF(controls); i++) {
    const char *name = controls[i].name;
    if (!isa_take_modifier(s, name))
      continue;
    int argument = controls[i].argument;
    if (controls[i].list_bits)
      argument = (int)isa_take_list(s, name, controls[i].list_bits, 0, NULL);
    else if (!argument)
      argument = isa_take_number(s, name, 0);
    uint32_t row_mask = isa_take_number(s, "row_mask", 15);
    uint32_t bank_mask = isa_take_number(s, "bank_mask", 15);
    for (int lane = 0; lane < ISA_MAX_LANES; lane++) {
      pattern->from[lane] = (int8_t)controls[i].from(lane, argument);
      pattern->enabled |= (uint64_t)(row_mask >> (lane / ROW) & bank_mask >> (lane / 4 % 4) & 1)
                          << lane;
    }
    pattern->zero_fills = isa_take_modifier(s, "bound_ctrl") || controls[i].from == dpp8;
    pattern->reads_inactive = isa_take_number(s, "fi", 0);
    return true;
  }
  return false;
}

// One lane

bool isa_execute_read_lane(isa_wave *wave, const instruction *self, isa_stop *stop) {
  (void)stop;
  unsigned lane = read_scalar(wave, &self->simple.source[1]) & (wave->lane_count - 1);
  wave->sgpr[self->simple.result.value] = vector_row(wave, &self->simple.source[0])[lane];
  return true;
}

bool isa_execute_read_first_lane(isa_wave *wave, const instruction *self, isa_stop *stop) {
  (void)stop;
  uint64_t lanes = active_lanes(wave);
  unsigned lane = lanes ? first_lane(lanes) : 0;
  wave->sgpr[self->simple.result.value] = vector_row(wave, &self->simple.source[0])[lane];
  return true;
}

bool isa_execute_write_lane(isa_wave *wave, const instruction *self, isa_stop *stop) {
  (void)stop;
  unsigned lane = read_scalar(wave, &self->simple.source[1]) & (wave->lane_count - 1);
  vector_row(wave, &self->simple.result)[lane] =
      (uint32_t)read_scalar(wave, &self->simple.source[0]);
  return true;
}

// Permutations

typedef enum { BPERMUTE, SWIZZLE, PERMLANE16, PERMLANEX16, PERMLANE64 } gather_kind;

// The op_sel bits of v_permlane16.
enum { READS_INACTIVE = 1, ZERO_FILLS = 2 };

// From gfx10 to gfx11 the halves of a wave64 permute apart.
static unsigned addressed_lane(const isa_wave *wave, const instruction *self, unsigned lane) {
  uint32_t address = vector_row(wave, &self->simple.source[0])[lane] + self->simple.detail;
  unsigned reach = self->simple.source[2].value;
  return (lane & -reach) + (address / 4 % reach);
}

static unsigned swizzled_lane(unsigned lane, unsigned pattern) {
  enum { QUAD_MODE = 0x8000, ROTATE_MODE = 0xc000, ROTATES_RIGHT = 0x400 };
  unsigned mask = pattern & 31;
  unsigned middle = pattern >> 5 & 31;
  unsigned place = ((lane & mask) | middle) ^ pattern >> 10;
  if (pattern >= ROTATE_MODE)
    place = (lane & mask) | ((pattern & ROTATES_RIGHT ? lane - middle : lane + middle) & ~mask);
  else if (pattern >= QUAD_MODE)
    place = quad_perm((int)lane, (int)pattern);
  return (lane & HALF_WAVE) | (place % HALF_WAVE);
}

static unsigned gathered_lane(const isa_wave *wave, const instruction *self, unsigned lane) {
  const operand *source = self->simple.source;
  switch (self->simple.code) {
  case BPERMUTE:
    return addressed_lane(wave, self, lane);
  case SWIZZLE:
    return swizzled_lane(lane, self->simple.detail);
  case PERMLANE64:
    return lane ^ HALF_WAVE;
  default: {
    uint64_t list = join(read_scalar(wave, &source[1]), read_scalar(wave, &source[2]));
    unsigned row = (lane & -ROW) ^ (self->simple.code == PERMLANEX16 ? ROW : 0);
    return row + (list >> (lane % ROW * 4) & 15);
  }
  }
}

bool isa_execute_gather(isa_wave *wave, const instruction *self, isa_stop *stop) {
  (void)stop;
  gather_kind kind = self->simple.code;
  unsigned rules = kind == PERMLANE64 ? READS_INACTIVE : ZERO_FILLS;
  if (kind == PERMLANE16 || kind == PERMLANEX16)
    rules = self->simple.detail;
  isa_vgpr data;
  memcpy(data, vector_row(wave, &self->simple.source[kind == BPERMUTE]), sizeof data);
  uint32_t *result = vector_row(wave, &self->simple.result);
  uint64_t active = active_lanes(wave);
  FOR_ACTIVE(lane, active) {
    unsigned from = gathered_lane(wave, self, lane);
    if (rules & READS_INACTIVE || active >> from & 1)
      result[lane] = data[from];
    else if (rules & ZERO_FILLS)
      result[lane] = 0;
  }
  return true;
}

static bool scatter(isa_wave *wave, const instruction *self, isa_stop *stop) {
  (void)stop;
  const uint32_t *data = vector_row(wave, &self->simple.source[1]);
  isa_vgpr moved = {0};
  uint64_t active = active_lanes(wave);
  FOR_ACTIVE(lane, active) { moved[addressed_lane(wave, self, lane)] = data[lane]; }
  copy_active(vector_row(wave, &self->simple.result), moved, active,
              (lane_span){0, wave->lane_count});
  return true;
}

// Turns the disassembler's "swizzle(MODE,...)" back into the offset field.
static int32_t take_swizzle(statement *s) {
  const char *text = isa_take_modifier(s, "offset");
  if (!text || !starts_with(text, "swizzle("))
    return isa_take_number(s, "offset", 0);
  text += strlen("swizzle(");
  int32_t n[4] = {0};
  const char *comma = text;
  for (size_t i = 0; i < COUNT_OF(n) && (comma = strchr(comma + 1, ',')); i++)
    n[i] = (int32_t)strtol(comma + 1, NULL, 10);

  if (starts_with(text, "QUAD_PERM"))
    return 0x8000 | n[0] | n[1] << 2 | n[2] << 4 | n[3] << 6;
  if (starts_with(text, "SWAP"))
    return 31 | n[0] << 10;
  if (starts_with(text, "REVERSE"))
    return 31 | (n[0] - 1) << 10;
  if (starts_with(text, "BROADCAST"))
    return (HALF_WAVE - n[0]) | n[1] << 5;
  if (starts_with(text, "ROTATE"))
    return 0xc000 | n[0] << 10 | n[1] << 5;
  s->failed |= !starts_with(text, "BITMASK_PERM");
  // A letter for each bit of the lane number, highest first: 0, 1, preserve or invert.
  const char *letters = strchr(text, '"');
  int32_t pattern = 0;
  for (int bit = 0; letters && bit < 5; bit++) {
    char letter = letters[5 - bit];
    pattern |= ((letter == 'p' || letter == 'i') | (letter == '1') << 5 | (letter == 'i') << 10)
               << bit;
  }
  return pattern;
}

bool isa_decode_cross_lane(statement *s, instruction *out) {
  static const struct {
    const char *mnemonic;
    executor *execute;
    unsigned source_count;
    gather_kind kind;
  } table[] = {
      {"v_readlane_b32", isa_execute_read_lane, 2, 0},
      {"v_readfirstlane_b32", isa_execute_read_first_lane, 1, 0},
      {"v_writelane_b32", isa_execute_write_lane, 2, 0},
      {"ds_bpermute_b32", isa_execute_gather, 2, BPERMUTE},
      {"ds_permute_b32", scatter, 2, 0},
      {"ds_swizzle_b32", isa_execute_gather, 1, SWIZZLE},
      {"v_permlane16_b32", isa_execute_gather, 3, PERMLANE16},
      {"v_permlanex16_b32", isa_execute_gather, 3, PERMLANEX16},
      {"v_permlane64_b32", isa_execute_gather, 1, PERMLANE64},
  };
  for (size_t i = 0; i < COUNT_OF(table); i++) {
    if (!is(s->mnemonic, table[i].mnemonic))
      continue;
    out->execute = table[i].execute;
    out->simple.code = table[i].kind;
    out->simple.result = isa_take_result(s, TYPE_U32);
    for (unsigned source = 0; source < table[i].source_count; source++)
      out->simple.source[source] = isa_take_source(s, TYPE_U32);
    s->failed |= out->execute != isa_execute_write_lane && !is_vector(&out->simple.source[0]);
    if (table[i].kind == SWIZZLE) {
      out->simple.detail = take_swizzle(s);
    } else if (starts_with(s->mnemonic, "ds_")) {
      out->simple.detail = isa_take_number(s, "offset", 0);
      bool halves_apart = s->chip->generation == ISA_GFX10 || s->chip->generation == ISA_GFX11;
      out->simple.source[2].value = halves_apart ? HALF_WAVE : s->lane_count;
    } else {
      out->simple.detail = (int32_t)isa_take_list(s, "op_sel", 1, 0, NULL);
    }
    return true;
  }
  return false;
}
