// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Compilers load, shuffle and compute with undefined bits all the time: padding, the other fields
// of a word, both arms of a choice. So a value counts as used only when it steers the wave, forms
// an address, or leaves the wave as the result of arithmetic. In doubt, a value is taken for
// defined.
#include "taint.h"

#include <stdlib.h>

typedef enum {
  COPIED,   // memory that gets it is undefined too
  MIXED,    // by an operation on bits: some of them may be defined, so memory that gets it is
  COMPUTED, // to store it is to use it
} grade;

// `bits` has a bit for each lane of a vector register, and for each bit of a scalar one, which may
// hold a mask of lanes.
typedef struct {
  uint64_t bits;
  grade grade;
  isa_origin origin;
} taint;

enum { MAX_VECTOR_REGISTERS = 512 };

struct isa_taint {
  taint vector[MAX_VECTOR_REGISTERS], scalar[ISA_SCALAR_REGISTERS];
};

static const taint defined;

static taint either(taint a, taint b) {
  taint worse = !a.bits || (b.bits && b.grade > a.grade) ? b : a;
  worse.bits = a.bits | b.bits;
  return worse;
}

static taint with(taint value, uint64_t bits, grade least) {
  return (taint){bits, value.grade > least ? value.grade : least, value.origin};
}

static void use_if_undefined(isa_wave *wave, isa_use use, taint value, uint64_t lanes) {
  if (value.bits & lanes)
    wave->watcher->use(wave, use, first_lane(value.bits & lanes), value.origin);
}

// Registers

static taint *row_of(const isa_wave *wave, const operand *o) {
  return &wave->taint->vector[o->value + (o->place == IN_AGPR ? wave->vgpr_count : 0)];
}

static taint read_sgprs(const isa_wave *wave, const operand *from) {
  if (from->place != IN_SGPR)
    return defined;
  const taint *low = &wave->taint->scalar[from->value];
  if (from->type.bits != 64)
    return *low;
  return either(*low, with(low[1], low[1].bits << 32, COPIED));
}

static void set_sgprs(isa_wave *wave, size_t index, unsigned bits, taint value) {
  if (index == ISA_EXEC) {
    use_if_undefined(wave, ISA_USE_IN_BRANCH, value, low_bits(wave->lane_count));
    return;
  }
  wave->taint->scalar[index] = with(value, (uint32_t)value.bits, COPIED);
  if (bits == 64)
    wave->taint->scalar[index + 1] = with(value, value.bits >> 32, COPIED);
}

// The lanes in which all of the operand is undefined.
static taint read_lanes(const isa_wave *wave, const operand *from) {
  if (!is_vector(from)) {
    taint value = read_sgprs(wave, from);
    bool is_whole = (uint32_t)value.bits && (from->type.bits != 64 || value.bits >> 32);
    return from->type.kind == KIND_MASK ? value : with(value, -(uint64_t)is_whole, COPIED);
  }
  const taint *rows = row_of(wave, from);
  taint value = rows[0];
  for (unsigned i = 1; i < from->register_count; i++)
    value.bits &= rows[i].bits;
  return value;
}

static void set_row(taint *row, uint64_t lanes, taint value) {
  uint64_t kept = row->bits & ~lanes;
  if (value.bits & lanes && (!kept || value.grade < row->grade))
    *row = value;
  row->bits = kept | (value.bits & lanes);
}

static void set_lanes(isa_wave *wave, const operand *to, uint64_t lanes, taint value) {
  if (to->place == IN_SGPR) {
    uint64_t bits = value.bits & lanes;
    set_sgprs(wave, to->value, to->type.bits,
              with(value, to->type.kind == KIND_MASK ? bits : -(uint64_t)!!bits, COPIED));
  }
  for (unsigned i = 0; is_vector(to) && i < to->register_count; i++) {
    taint *row = &row_of(wave, to)[i];
    bool keeps_rest = to->field_bits && to->rest == REST_KEEP;
    set_row(row, lanes, keeps_rest ? with(value, value.bits & row->bits, MIXED) : value);
  }
}

// Arithmetic

// A shift is an addition of nothing here.
static bool works_on_bits(const computation *c) {
  if (c->operation == OP_shift_left_add)
    return c->source[2].place == IN_CONSTANT && !c->source[2].value;
  return c->operation >= OP_not && c->operation <= OP_reverse && c->operation != OP_add_shift_left;
}

static taint vector_result(const isa_wave *wave, const computation *c) {
  taint a = read_lanes(wave, &c->source[0]);
  if (c->operation == OP_move)
    return with(a, a.bits, c->source[0].field_bits ? MIXED : COPIED);
  if (c->operation == OP_select) {
    taint b = read_lanes(wave, &c->source[1]);
    taint condition = read_lanes(wave, &c->source[2]);
    uint64_t takes_b = read_scalar(wave, &c->source[2]);
    a.bits &= ~takes_b;
    b.bits &= takes_b;
    return either(either(a, b), with(condition, condition.bits, COMPUTED));
  }
  taint any = defined;
  uint64_t all = UINT64_MAX;
  for (unsigned i = 0; i < c->source_count; i++) {
    taint source = read_lanes(wave, &c->source[i]);
    any = either(any, source);
    all &= c->source[i].place == IN_CONSTANT ? all : source.bits;
  }
  if (works_on_bits(c))
    return with(any, any.bits & all, MIXED);
  // The upper half of a 64-bit sum may be a field's padding. The lower half tells of a real use.
  bool is_upper_half = c->operation == OP_add && c->source[2].type.kind == KIND_MASK;
  return with(any, any.bits, is_upper_half ? MIXED : COMPUTED);
}

static void step_vector(isa_wave *wave, const instruction *next, uint64_t lanes) {
  const computation *parts = next->alu.part;
  taint results[2];
  for (unsigned i = 0; i < next->part_count; i++)
    results[i] = vector_result(wave, &parts[i]);
  for (unsigned i = 0; i < next->part_count; i++) {
    if (parts[i].writes_exec)
      use_if_undefined(wave, ISA_USE_IN_BRANCH, results[i], lanes);
    set_lanes(wave, &parts[i].result, lanes, results[i]);
    if (parts[i].flag_operation)
      set_lanes(wave, &parts[i].flag, lanes, results[i]);
  }
}

// Exact for the operations on masks, where a defined bit often settles the matter.
static taint scalar_result(const isa_wave *wave, const computation *c) {
  taint a = read_sgprs(wave, &c->source[0]);
  taint b = read_sgprs(wave, &c->source[1]);
  taint third = read_sgprs(wave, &c->source[2]);
  taint any = either(either(a, b), third);
  if (!any.bits || c->operation == OP_move)
    return a;
  uint64_t x = read_scalar(wave, &c->source[0]);
  uint64_t y = read_scalar(wave, &c->source[1]);
  if (c->operation == OP_and_not || c->operation == OP_or_not)
    y = ~y;
  switch (c->operation) {
  case OP_select:
    if (third.bits)
      return with(third, UINT64_MAX, COMPUTED);
    return read_scalar(wave, &c->source[2]) ? b : a;
  case OP_and:
  case OP_nand:
  case OP_and_not:
    return with(any, any.bits & (x | a.bits) & (y | b.bits), MIXED);
  case OP_or:
  case OP_nor:
  case OP_or_not:
    return with(any, any.bits & (~x | a.bits) & (~y | b.bits), MIXED);
  case OP_not:
  case OP_xor:
  case OP_xnor:
    return with(any, any.bits, MIXED);
  default:
    any = vector_result(wave, c);
    return with(any, -(uint64_t)!!any.bits, COPIED);
  }
}

static void step_scalar(isa_wave *wave, const instruction *next) {
  const computation *c = next->alu.part;
  taint value = scalar_result(wave, c);
  if (c->result.type.bits != 64)
    value.bits = (uint32_t)value.bits;
  if (c->tests_result || c->flag_operation) {
    uint64_t x = read_scalar(wave, &c->source[0]);
    uint64_t y = read_scalar(wave, &c->source[1]);
    uint64_t result = isa_operations_64[c->operation].one(x, y, 0, c->format);
    bool is_settled = c->tests_result && result & ~value.bits & low_bits(c->result.type.bits);
    set_sgprs(wave, SGPR_SCC, 32, with(value, value.bits && !is_settled, COMPUTED));
  }
  if (next->execute == isa_execute_save_exec) {
    set_sgprs(wave, ISA_EXEC, c->result.type.bits, value);
    value = defined;
  }
  if (c->result.place == IN_SGPR)
    set_sgprs(wave, c->result.value, c->result.type.bits, value);
}

// Lanes

// What another lane gets is taken for defined, so a result must be judged before it leaves its own.
static void step_exchange(isa_wave *wave, const operand *from, const operand *to, uint64_t lanes) {
  taint value = read_lanes(wave, from);
  if (value.grade == COMPUTED && is_vector(from))
    use_if_undefined(wave, ISA_USE_IN_RESULT, value, lanes);
  set_lanes(wave, to, lanes, defined);
}

// A compiler keeps scalar registers in the lanes of a vector one.
static void step_one_lane(isa_wave *wave, const instruction *next, uint64_t lanes) {
  const operand *source = next->simple.source;
  unsigned lane = next->execute != isa_execute_read_first_lane
                      ? read_scalar(wave, &source[1]) & (wave->lane_count - 1)
                      : first_lane(lanes ? lanes : 1);
  taint value = read_lanes(wave, &source[0]);
  // Its few undefined bits would spread to all lanes of a mask.
  if (!is_vector(source) && (uint32_t)read_sgprs(wave, source).bits != UINT32_MAX)
    value = defined;
  set_lanes(wave, &next->simple.result, UINT64_C(1) << lane, value);
}

static void step_simple(isa_wave *wave, const instruction *next, uint64_t lanes) {
  executor *execute = next->execute;
  const operand *source = next->simple.source;
  if (execute == isa_execute_branch_on_scc) {
    taint scc = wave->taint->scalar[SGPR_SCC];
    use_if_undefined(wave, ISA_USE_IN_BRANCH, with(scc, -(uint64_t)!!scc.bits, COPIED), lanes);
  } else if (execute == isa_execute_branch_on_vcc) {
    taint vcc = read_sgprs(
        wave, &(operand){ISA_VCC, IN_SGPR, .type = {KIND_MASK, (uint8_t)wave->lane_count}});
    if (!(read_mask(wave, ISA_VCC) & ~vcc.bits))
      use_if_undefined(wave, ISA_USE_IN_BRANCH, vcc, lanes);
  } else if (execute == isa_execute_read_lane || execute == isa_execute_read_first_lane ||
             execute == isa_execute_write_lane) {
    step_one_lane(wave, next, lanes);
  } else {
    step_exchange(wave, &source[is_vector(&source[1])], &next->simple.result, lanes);
  }
}

// A store's data are judged with its access.
static void step_memory(isa_wave *wave, const memory_instruction *m, uint64_t lanes) {
  use_if_undefined(
      wave, ISA_USE_AS_ADDRESS,
      either(either(read_lanes(wave, &m->vector_address), read_lanes(wave, &m->vector_index)),
             either(read_lanes(wave, &m->scalar_address), read_lanes(wave, &m->scalar_offset))),
      lanes);
}

void isa_taint_step(isa_wave *wave, const instruction *next) {
  executor *execute = next->execute;
  uint64_t lanes = active_lanes(wave);
  if (next->is_memory) {
    step_memory(wave, &next->memory, lanes);
  } else if (execute == isa_execute_matrix) {
    set_lanes(wave, &next->matrix.result, UINT64_MAX, defined);
  } else if (execute == isa_execute_conversion) {
    set_lanes(wave, &next->conversion.result, lanes, defined);
  } else if (!next->part_count) {
    step_simple(wave, next, lanes);
  } else if (next->indexed || wave->gpr_index_mode) { // which registers it writes is not followed
    memset(wave->taint, 0, sizeof *wave->taint);
  } else if (execute == isa_execute_dpp) {
    const computation *c = next->alu.part;
    step_exchange(wave, &c->source[c->first_source], &c->result, lanes);
  } else if (execute == isa_execute_scalar || execute == isa_execute_scalar_move ||
             execute == isa_execute_save_exec) {
    step_scalar(wave, next);
  } else {
    step_vector(wave, next, execute == isa_execute_uniform ? 1 : lanes);
  }
}

// Memory

// Null for data that are in no register, on their way to LDS.
static taint *registers_at(const isa_wave *wave, const isa_access *access, const uint32_t *data) {
  if (access->scalar)
    return &wave->taint->scalar[data - wave->sgpr];
  size_t row = ((uintptr_t)data - (uintptr_t)wave->vgpr) / sizeof(isa_vgpr);
  return row < wave->vgpr_count + wave->agpr_count ? &wave->taint->vector[row] : NULL;
}

static void give_data(isa_wave *wave, const isa_access *access, isa_undefined *undefined) {
  const taint *rows = registers_at(wave, access, access->transfer->data[0]);
  for (unsigned i = 0; rows && i * 4 < access->bytes; i++) {
    if (rows[i].grade == COMPUTED)
      use_if_undefined(wave, ISA_USE_IN_RESULT, rows[i], access->lanes);
    if (rows[i].grade == COPIED && rows[i].bits & access->lanes && access->kind == ISA_STORE &&
        access->bytes >= 4) {
      undefined->lanes[i] = rows[i].bits & access->lanes;
      undefined->origin = rows[i].origin;
    }
  }
}

static void take_data(isa_wave *wave, const isa_access *access, const isa_undefined *undefined) {
  const data_shape *shape = &access->transfer->shape;
  for (unsigned i = 0; !wave->taint && i * 4 < access->bytes; i++)
    if (undefined->lanes[i])
      wave->taint = calloc(1, sizeof *wave->taint);
  taint *rows = wave->taint ? registers_at(wave, access, access->transfer->result) : NULL;
  for (unsigned i = 0; rows && i * 4 < access->bytes; i++) {
    taint value = {shape->is_half ? 0 : undefined->lanes[i], COPIED, undefined->origin};
    if (access->scalar)
      rows[i] = with(value, value.bits ? UINT32_MAX : 0, COPIED);
    else
      set_row(&rows[i], access->lanes, value);
  }
}

void isa_watch_access(isa_wave *wave, isa_space space, const isa_access *access) {
  isa_undefined undefined = {0};
  if (wave->taint && access->kind != ISA_LOAD)
    give_data(wave, access, &undefined);
  wave->watcher->access(wave, space, access, &undefined);
  if (access->kind == ISA_LOAD || access->transfer->shape.returns)
    take_data(wave, access, &undefined);
}
