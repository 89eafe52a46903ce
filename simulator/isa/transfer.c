// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Loads, stores and atomics on host memory.
#include "transfer.h"

// Up to 8 bytes move in one host access: the code relies on that for its atomic loads and stores.

INLINE uint64_t get_registers(const uint32_t *data, size_t stride, size_t lane, unsigned bytes) {
  return join(data[lane], bytes == 8 ? data[stride + lane] : 0);
}

INLINE void put_registers(uint32_t *result, size_t stride, size_t lane, unsigned bytes,
                          uint64_t value) {
  result[lane] = (uint32_t)value;
  if (bytes == 8)
    result[stride + lane] = (uint32_t)(value >> 32);
}

// `bytes` is 4 or 8, and a constant.
INLINE void load_words(uint32_t *result, size_t stride, size_t lane, const uint8_t *memory,
                       unsigned bytes) {
  uint64_t value = 0;
  memcpy(&value, memory, bytes);
  put_registers(result, stride, lane, bytes, value);
}

INLINE void store_words(const uint32_t *data, size_t stride, size_t lane, uint8_t *memory,
                        unsigned bytes) {
  uint64_t value = get_registers(data, stride, lane, bytes);
  memcpy(memory, &value, bytes);
}

INLINE void move_words(const transfer *t, size_t lane, uint8_t *memory, size_t at, unsigned bytes) {
  size_t row = at / 4 * t->stride;
  if (t->shape.kind == ISA_LOAD)
    load_words(t->result + row, t->stride, lane, memory + at, bytes);
  else
    store_words(t->data[0] + row, t->stride, lane, memory + at, bytes);
}

static void load_part(const transfer *t, size_t lane, const uint8_t *memory) {
  uint16_t bits = *memory;
  if (t->shape.bytes == 2)
    memcpy(&bits, memory, 2);
  uint32_t value = t->shape.sign_extends ? (uint32_t)sign_extend(bits, t->shape.bytes * 8) : bits;
  uint32_t *result = &t->result[lane];
  if (!t->shape.is_half)
    *result = value;
  else if (t->shape.is_high)
    *result = (*result & 0xffff) | value << 16;
  else
    *result = (*result & 0xffff0000) | (value & 0xffff);
}

static void store_part(const transfer *t, size_t lane, uint8_t *memory) {
  uint16_t value = t->data[0][lane] >> (t->shape.is_high ? 16 : 0);
  if (t->shape.bytes == 2)
    memcpy(memory, &value, 2);
  else
    *memory = (uint8_t)value;
}

static bool replace(void *memory, unsigned bytes, uint64_t old, uint64_t value) {
  return bytes == 8 ? __sync_bool_compare_and_swap((uint64_t *)memory, old, value)
                    : __sync_bool_compare_and_swap((uint32_t *)memory, old, value);
}

static void update(const transfer *t, size_t lane, void *memory) {
  unsigned bytes = t->shape.bytes;
  const operation *op = &(bytes == 8 ? isa_operations_64 : isa_operations_32)[t->shape.atomic];
  uint64_t b = get_registers(t->data[0], t->stride, lane, bytes);
  uint64_t c = t->data[1] ? get_registers(t->data[1], t->stride, lane, bytes) : 0;
  uint64_t old = 0;
  do
    old = bytes == 8 ? __atomic_load_n((uint64_t *)memory, __ATOMIC_RELAXED)
                     : __atomic_load_n((uint32_t *)memory, __ATOMIC_RELAXED);
  while (!replace(memory, bytes, old, op->one(old, b, c, t->shape.format)));
  if (t->shape.returns)
    put_registers(t->result, t->stride, lane, bytes, old);
}

void isa_transfer_lane(const transfer *t, size_t lane, void *memory) {
  size_t bytes = t->shape.bytes;
  if (t->shape.kind == ISA_ATOMIC) {
    update(t, lane, memory);
  } else if (bytes >= 4) {
    for (size_t at = 0; at + 8 <= bytes; at += 8)
      move_words(t, lane, memory, at, 8);
    if (bytes % 8)
      move_words(t, lane, memory, bytes - 4, 4);
  } else if (t->shape.kind == ISA_LOAD) {
    load_part(t, lane, memory);
  } else {
    store_part(t, lane, memory);
  }
}

INLINE void move_lanes(const transfer *t, uint64_t lanes, const uint64_t *address, uintptr_t base,
                       unsigned bytes) {
  uint32_t *result = t->result;
  const uint32_t *data = t->data[0];
  lane_span span = span_of(lanes);
  bool loads = t->shape.kind == ISA_LOAD;
  if (t->spacing == DENSE && fills_span(lanes, span)) {
    uint8_t *first = (uint8_t *)(base + address[span.begin]);
    if (loads)
      FOR_SPAN(lane, span) {
        load_words(result, ISA_MAX_LANES, lane, first + ((lane - span.begin) * bytes), bytes);
      }
    else
      FOR_SPAN(lane, span) {
        store_words(data, ISA_MAX_LANES, lane, first + ((lane - span.begin) * bytes), bytes);
      }
  } else if (loads) {
    FOR_ACTIVE(lane, lanes) {
      load_words(result, ISA_MAX_LANES, lane, (uint8_t *)(base + address[lane]), bytes);
    }
  } else {
    FOR_ACTIVE(lane, lanes) {
      store_words(data, ISA_MAX_LANES, lane, (uint8_t *)(base + address[lane]), bytes);
    }
  }
}

// The first lane loads, and the others copy its registers.
INLINE void broadcast(const transfer *t, uint64_t lanes, void *memory) {
  size_t first = first_lane(lanes);
  isa_transfer_lane(t, first, memory);
  for (size_t at = 0; at < t->shape.bytes; at += 4) {
    uint32_t *row = t->result + (at / 4 * ISA_MAX_LANES);
    isa_vgpr value;
    fill_row(value, row[first]);
    copy_active(row, value, lanes, span_of(lanes));
  }
}

VECTORISED static void transfer_lanes(const transfer *t, uint64_t lanes, const uint64_t *address,
                                      uintptr_t base) {
  bool moves_rows = t->shape.kind != ISA_ATOMIC && t->stride == ISA_MAX_LANES;
  if (t->spacing == COMMON && t->shape.kind == ISA_LOAD && !t->shape.is_half)
    broadcast(t, lanes, (void *)(base + address[first_lane(lanes)]));
  else if (moves_rows && t->shape.bytes == 4)
    move_lanes(t, lanes, address, base, 4);
  else if (moves_rows && t->shape.bytes == 8)
    move_lanes(t, lanes, address, base, 8);
  else
    FOR_ACTIVE(lane, lanes) { isa_transfer_lane(t, lane, (void *)(base + address[lane])); }
}

void isa_transfer_lanes(const transfer *t, uint64_t lanes, const uint64_t *address,
                        uintptr_t base) {
  transfer_lanes(t, lanes, address, base);
}

void isa_access_perform(const isa_access *access) {
  transfer_lanes(access->transfer, access->lanes, access->address, 0);
}

void isa_access_perform_lane(const isa_access *access, unsigned lane, void *memory) {
  isa_transfer_lane(access->transfer, lane, memory);
}

isa_atomic_family isa_access_atomic_family(const isa_access *access) {
  switch (access->transfer->shape.atomic) {
  case OP_add:
  case OP_exchange:
    return ISA_ATOMIC_ADD_OR_EXCHANGE;
  case OP_compare_exchange:
    return ISA_ATOMIC_COMPARE_AND_SWAP;
  case OP_fadd:
  case OP_fmin:
  case OP_fmax:
  case OP_add_f16_pair:
  case OP_add_bf16_pair:
    return ISA_ATOMIC_FLOAT;
  default:
    return ISA_ATOMIC_OTHER_INTEGER;
  }
}

bool isa_access_returns(const isa_access *access) { return access->transfer->shape.returns; }

bool isa_access_computes(const isa_access *access) {
  operation_id operation = access->transfer->shape.atomic;
  return isa_access_atomic_family(access) == ISA_ATOMIC_FLOAT || operation == OP_add ||
         operation == OP_subtract || operation == OP_min || operation == OP_max;
}
