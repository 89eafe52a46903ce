// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Decodes loads, stores and atomics. Each generation spells them its own way, from the same words.
#include "statement.h"

#include <stdlib.h>

// "load_ubyte_d16_hi", "store_d16_hi_b8", "load_dwordx4" and so on, after the verb.
static bool parse_size(char *name, data_shape *shape) {
  static const struct {
    const char *names;
    uint8_t bytes;
  } sizes[] = {{"byte ubyte sbyte b8 u8 i8", 1},
               {"short ushort sshort b16 u16 i16", 2},
               {"dword b32", 4},
               {"dwordx2 b64", 8},
               {"dwordx3 b96", 12},
               {"dwordx4 b128", 16},
               {"dwordx8 b256", 32},
               {"dwordx16 b512", 64}};
  shape->is_half = cut(name, "_d16");
  shape->is_high = cut(name, "_hi");
  shape->sign_extends = isa_is_among(name, "_sbyte _sshort _i8 _i16");
  for (size_t i = 0; i < COUNT_OF(sizes); i++)
    if (*name == '_' && isa_is_among(name + 1, sizes[i].names))
      shape->bytes = sizes[i].bytes;
  return shape->bytes != 0;
}

static bool parse_atomic(char *name, data_shape *shape) {
  static const struct {
    const char *names;
    operation_id on_integers, on_floats;
  } atomics[] = {
      {"swap wrxchg storexchg", OP_exchange, OP_NONE},
      {"cmpswap cmpst cmpstore", OP_compare_exchange, OP_NONE},
      {"add", OP_add, OP_fadd},
      {"sub", OP_subtract, OP_NONE},
      {"rsub", OP_subtract_from, OP_NONE},
      {"cond_sub", OP_subtract_if_fits, OP_NONE},
      {"csub sub_clamp", OP_subtract_to_zero, OP_NONE},
      {"inc", OP_increment, OP_NONE},
      {"dec", OP_decrement, OP_NONE},
      {"min smin umin fmin min_num", OP_min, OP_fmin},
      {"max smax umax fmax max_num", OP_max, OP_fmax},
      {"and", OP_and, OP_NONE},
      {"or", OP_or, OP_NONE},
      {"xor", OP_xor, OP_NONE},
      {"mskor", OP_mask_or, OP_NONE},
      {"pk_add", OP_NONE, OP_add_f16_pair},
  };
  shape->kind = ISA_ATOMIC;
  shape->returns = cut(name, "_rtn");
  number_type type = {KIND_UNSIGNED, cut(name, "_x2") ? 64 : 32};
  char *suffix = strrchr(name, '_');
  if (suffix && isa_parse_type(suffix + 1, &type))
    *suffix = '\0';
  else if (isa_is_among(name, "smin smax fmin fmax"))
    type.kind = *name == 's' ? KIND_SIGNED : KIND_FLOAT;
  shape->bytes = type.bits == 64 ? 8 : 4;
  shape->format = (source_format){shape->bytes * 8, type.kind == KIND_SIGNED, NAN_LOSES};
  for (size_t i = 0; i < COUNT_OF(atomics); i++)
    if (isa_is_among(name, atomics[i].names))
      shape->atomic = is_float(type) ? atomics[i].on_floats : atomics[i].on_integers;
  if (shape->atomic == OP_add_f16_pair && type.kind == KIND_BFLOAT)
    shape->atomic = OP_add_bf16_pair;
  return shape->atomic != OP_NONE;
}

static bool parse_shape(char *name, data_shape *shape) {
  if (cut(name, "load") || cut(name, "read")) {
    shape->kind = ISA_LOAD;
    return parse_size(name, shape);
  }
  if (starts_with(name, "store_") || starts_with(name, "write_")) {
    shape->kind = ISA_STORE;
    return parse_size(name + strlen("store"), shape);
  }
  cut(name, "atomic_");
  return parse_atomic(name, shape);
}

static operand take_register(statement *s) {
  operand o = isa_take_source(s, TYPE_U32);
  s->failed |= !is_vector(&o);
  return o;
}

static operand take_unless_off(statement *s, number_type type) {
  return isa_take_off(s) ? (operand){0} : isa_take_source(s, type);
}

static void take_scalar_load(statement *s, memory_instruction *m) {
  m->result = isa_take_result(s, TYPE_U32);
  m->scalar_address = isa_take_source(s, TYPE_U64);
  m->scalar_offset = isa_take_source(s, TYPE_U32);
  if (m->scalar_offset.place == IN_CONSTANT) {
    m->offset[0] += (int32_t)m->scalar_offset.value;
    m->scalar_offset.value = 0;
  }
  s->failed |=
      m->shape.kind != ISA_LOAD || m->result.value + (m->shape.bytes / 4) > ISA_SCALAR_REGISTERS;
}

// A compare-and-swap has its two values in one operand.
static void take_data(statement *s, memory_instruction *m) {
  m->data[0] = take_register(s);
  if (m->shape.atomic == OP_compare_exchange) {
    m->data[0].register_count /= 2;
    m->data[1] = m->data[0];
    m->data[1].value += m->data[0].register_count;
  }
}

// The result, the vector address and the data, as flat, global and scratch instructions have them.
static void take_flat(statement *s, memory_instruction *m) {
  data_shape *shape = &m->shape;
  shape->returns = shape->kind == ISA_ATOMIC && m->cache_bits & ISA_GLC;
  if ((shape->kind == ISA_LOAD && !m->to_lds) || shape->returns)
    m->result = take_register(s);
  m->vector_address = take_unless_off(s, TYPE_U64);
  if (shape->kind != ISA_LOAD)
    take_data(s, m);
}

static void take_global(statement *s, memory_instruction *m) {
  take_flat(s, m);
  m->scalar_address = take_unless_off(s, TYPE_U64);
  if (m->scalar_address.place == IN_SGPR)
    m->vector_address.type = TYPE_U32;
}

static void take_scratch(statement *s, memory_instruction *m) {
  take_flat(s, m);
  m->vector_address.type = TYPE_U32;
  m->scalar_address = take_unless_off(s, TYPE_U32);
}

static void take_buffer(statement *s, memory_instruction *m) {
  data_shape *shape = &m->shape;
  shape->returns = shape->kind == ISA_ATOMIC && m->cache_bits & ISA_GLC;
  if (shape->kind != ISA_LOAD)
    take_data(s, m);
  else if (!m->to_lds)
    m->result = take_register(s);
  if (shape->returns)
    m->result = m->data[0];

  // The index comes first, then the offset.
  operand address = take_unless_off(s, TYPE_U32);
  address.register_count = is_vector(&address);
  if (isa_take_modifier(s, "idxen")) {
    m->vector_index = address;
    address.value++;
  }
  if (isa_take_modifier(s, "offen"))
    m->vector_address = address;
  m->scalar_address = isa_take_source(s, TYPE_U64);
  m->scalar_offset = isa_take_source(s, TYPE_U32);
  m->generation = s->chip->generation;
  s->failed |= m->scalar_address.place != IN_SGPR;
}

static void take_scalar_buffer_load(statement *s, memory_instruction *m) {
  take_scalar_load(s, m);
  s->failed |= m->scalar_address.place != IN_SGPR || m->offset[0] < 0;
}

static void take_lds(statement *s, memory_instruction *m) {
  const data_shape *shape = &m->shape;
  if (shape->kind == ISA_LOAD || shape->returns)
    m->result = take_register(s);
  m->vector_address = take_register(s);
  for (size_t i = 0; i < COUNT_OF(m->data) && s->operands_taken < s->operand_count; i++)
    m->data[i] = take_register(s);
  // Until gfx11 the value to compare with comes first.
  if (shape->atomic == OP_compare_exchange && s->chip->generation < ISA_GFX11) {
    operand compared = m->data[0];
    m->data[0] = m->data[1];
    m->data[1] = compared;
  }
  s->failed |= m->is_pair && shape->kind == ISA_ATOMIC;
}

// Cuts what makes "ds_read2st64_b32" or "ds_load_2addr_b64" a pair of accesses. Returns how many
// elements their offsets count in, or 0 if it is no pair.
static int32_t cut_pair(char *name) {
  int32_t stride = cut(name, "st64") || cut(name, "_stride64") ? 64 : 1;
  char *digit = name + strcspn(name, "_") - 1;
  if (digit > name && *digit == '2' && cut(digit, "2"))
    return stride;
  return cut(name, "_2addr") ? stride : 0;
}

bool isa_decode_memory(statement *s, instruction *out) {
  static const struct {
    const char *prefix;
    void (*take_operands)(statement *s, memory_instruction *m);
    executor *execute, *execute_to_lds;
  } families[] = {
      {"s_buffer_", take_scalar_buffer_load, isa_execute_scalar_buffer_load, NULL},
      {"s_", take_scalar_load, isa_execute_scalar_load, NULL},
      {"flat_", take_flat, isa_execute_flat, NULL},
      {"global_", take_global, isa_execute_global, isa_execute_global_to_lds},
      {"scratch_", take_scratch, isa_execute_scratch, NULL},
      {"buffer_", take_buffer, isa_execute_buffer, isa_execute_buffer_to_lds},
      {"ds_", take_lds, isa_execute_lds, NULL},
  };
  if (starts_with(s->mnemonic, "s_") && !starts_with(s->mnemonic, "s_load_") &&
      !starts_with(s->mnemonic, "s_buffer_load_"))
    return false;
  for (size_t i = 0; i < COUNT_OF(families); i++) {
    if (!starts_with(s->mnemonic, families[i].prefix))
      continue;
    memory_instruction *m = &out->memory;
    char *name = s->mnemonic + strlen(families[i].prefix);
    int32_t stride = cut_pair(name);
    m->to_lds = cut(name, "_lds") || isa_take_modifier(s, "lds");
    s->failed |= !parse_shape(name, &m->shape);
    m->is_pair = stride != 0;
    m->cache_bits = isa_take_cache_bits(s);
    m->offset[0] = isa_take_number(s, "offset", 0);
    if (m->is_pair) {
      m->offset[0] = isa_take_number(s, "offset0", 0) * stride * m->shape.bytes;
      m->offset[1] = isa_take_number(s, "offset1", 0) * stride * m->shape.bytes;
    }
    families[i].take_operands(s, m);
    out->execute = m->to_lds ? families[i].execute_to_lds : families[i].execute;
    s->failed |= !out->execute || (m->to_lds && m->shape.kind != ISA_LOAD);
    return true;
  }
  return false;
}
