// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Executes memory instructions: forms each lane's address, finds its space, and checks LDS and
// scratch. Global memory is the caller's to check.
#include "buffer.h"
#include "taint.h"

// One access of the lanes that are in one space.
typedef struct {
  isa_wave *wave;
  isa_stop *stop;
  unsigned cache_bits;
  transfer transfer;
  _Alignas(64) uint64_t address[ISA_MAX_LANES];
} request;

INLINE void start_request(request *r, isa_wave *wave, const memory_instruction *m, isa_stop *stop) {
  const uint32_t *second = is_vector(&m->data[1]) ? vector_row(wave, &m->data[1]) : NULL;
  r->wave = wave;
  r->stop = stop;
  r->cache_bits = m->cache_bits;
  r->transfer = (transfer){.shape = m->shape,
                           .result = vector_row(wave, &m->result),
                           .data = {vector_row(wave, &m->data[0]), second},
                           .stride = ISA_MAX_LANES};
  wave->counters.atomics += m->shape.kind == ISA_ATOMIC;
}

static bool fault(const request *r, isa_stop_reason reason, uint64_t address, unsigned lane) {
  const data_shape *shape = &r->transfer.shape;
  *r->stop = (isa_stop){
      .reason = reason, .value = address, .lane = lane, .bytes = shape->bytes, .kind = shape->kind};
  return false;
}

INLINE address_spacing spacing_of(const uint64_t *address, uint64_t lanes, uint64_t bytes) {
  size_t first = first_lane(lanes);
  size_t last = last_lane(lanes);
  if (first == last || lanes >> first != low_bits(last - first + 1))
    return SCATTERED;
  uint64_t step = address[first + 1] - address[first];
  if (step != bytes && step != 0)
    return SCATTERED;
  uint64_t differences = 0;
#pragma omp simd reduction(| : differences)
  for (size_t lane = first; lane < last; lane++)
    differences |= (address[lane + 1] - address[lane]) ^ step;
  if (differences)
    return SCATTERED;
  return step ? DENSE : COMMON;
}

typedef struct {
  uint64_t lowest, highest;
} extent;

INLINE extent measure(request *r, uint64_t lanes) {
  r->transfer.spacing = spacing_of(r->address, lanes, r->transfer.shape.bytes);
  extent e = {r->address[first_lane(lanes)], r->address[last_lane(lanes)]};
  if (r->transfer.spacing != SCATTERED && e.lowest <= e.highest)
    return e;
  FOR_ACTIVE(lane, lanes) {
    e.lowest = r->address[lane] < e.lowest ? r->address[lane] : e.lowest;
    e.highest = r->address[lane] > e.highest ? r->address[lane] : e.highest;
  }
  return e;
}

INLINE bool check_alignment(const request *r, uint64_t lanes) {
  if (r->transfer.shape.kind != ISA_ATOMIC)
    return true;
  FOR_ACTIVE(lane, lanes) {
    if (r->address[lane] & (r->transfer.shape.bytes - 1))
      return fault(r, ISA_STOP_MISALIGNED, r->address[lane], lane);
  }
  return true;
}

// Spaces

INLINE isa_access access_of(const request *r, uint64_t lanes, extent e) {
  return (isa_access){.kind = r->transfer.shape.kind,
                      .scalar = r->transfer.stride == 1,
                      .cache_bits = r->cache_bits,
                      .bytes = r->transfer.shape.bytes,
                      .lanes = lanes,
                      .address = r->address,
                      .lowest = e.lowest,
                      .highest = e.highest,
                      .transfer = &r->transfer};
}

static void watch(const request *r, isa_space space, uint64_t lanes, extent e) {
  isa_access access = access_of(r, lanes, e);
  isa_watch_access(r->wave, space, &access);
}

VECTORISED static bool access_global(request *r, uint64_t lanes) {
  if (!check_alignment(r, lanes))
    return false;
  extent e = measure(r, lanes);
  if (r->wave->watcher)
    watch(r, ISA_GLOBAL, lanes, e);
  isa_access access = access_of(r, lanes, e);
  return r->wave->system->access(r->wave, &access) || stop_with(r->stop, ISA_STOP_GLOBAL_FAULT, 0);
}

// The addresses of the other two spaces have 32 bits.
INLINE void set_offsets(request *r, const uint32_t *row, uint32_t offset, uint64_t lanes) {
  FOR_SPAN(lane, span_of(lanes)) { r->address[lane] = row[lane] + offset; }
}

VECTORISED static bool access_lds(request *r, uint64_t lanes) {
  isa_wave *wave = r->wave;
  unsigned bytes = r->transfer.shape.bytes;
  if (measure(r, lanes).highest + bytes > wave->lds_bytes)
    FOR_ACTIVE(lane, lanes) {
      if (r->address[lane] + bytes > wave->lds_bytes)
        return fault(r, ISA_STOP_LDS_FAULT, r->address[lane], lane);
    }
  if (!check_alignment(r, lanes))
    return false;
  if (wave->watcher)
    watch(r, ISA_LDS, lanes, (extent){0});
  wave->counters.lds_writes += r->transfer.shape.kind != ISA_LOAD;
  isa_transfer_lanes(&r->transfer, lanes, r->address, (uintptr_t)wave->lds);
  return true;
}

INLINE uint8_t *scratch_at(const isa_wave *wave, size_t lane, size_t offset) {
  return wave->scratch + (((offset / 4 * wave->lane_count) + lane) * 4) + (offset % 4);
}

// A lane's bytes are apart in memory, so an access of any shape works on a copy.
static void access_scratch_lane(const request *r, size_t lane, size_t offset) {
  const data_shape *shape = &r->transfer.shape;
  if ((offset % 4) + shape->bytes <= 4) {
    isa_transfer_lane(&r->transfer, lane, scratch_at(r->wave, lane, offset));
    return;
  }
  _Alignas(8) uint8_t copy[16];
  size_t step = (offset | shape->bytes) % 4 ? 1 : 4;
  for (size_t at = 0; at < shape->bytes && shape->kind != ISA_STORE; at += step)
    if (step == 4)
      memcpy(copy + at, scratch_at(r->wave, lane, offset + at), 4);
    else
      copy[at] = *scratch_at(r->wave, lane, offset + at);
  isa_transfer_lane(&r->transfer, lane, copy);
  for (size_t at = 0; at < shape->bytes && shape->kind != ISA_LOAD; at += step)
    if (step == 4)
      memcpy(scratch_at(r->wave, lane, offset + at), copy + at, 4);
    else
      *scratch_at(r->wave, lane, offset + at) = copy[at];
}

// `base` is the host address that the hardware would interleave from.
VECTORISED static bool access_scratch(request *r, uint64_t lanes, uint64_t base,
                                      const uint32_t *row, uint32_t offset) {
  const isa_wave *wave = r->wave;
  const transfer *t = &r->transfer;
  uint64_t start = (base - (uintptr_t)wave->scratch) >> __builtin_ctz(wave->lane_count);
  if (start > UINT32_MAX)
    return fault(r, ISA_STOP_SCRATCH_FAULT, start, first_lane(lanes));
  offset += (uint32_t)start;
  if (wave->watcher) {
    set_offsets(r, row, offset, lanes);
    watch(r, ISA_SCRATCH, lanes, (extent){0});
  }

  // A stack slot is at one offset in every lane, which makes each of its dwords a row.
  lane_span span = span_of(lanes);
  size_t bytes = t->shape.bytes;
  size_t common = row[first_lane(lanes)] + offset;
  if ((common | bytes) % 4 == 0 && t->shape.kind != ISA_ATOMIC &&
      common + bytes <= wave->scratch_bytes_per_lane &&
      (row == isa_zero_row || is_uniform(row, lanes))) {
    for (size_t dword = 0; dword < bytes / 4; dword++) {
      uint32_t *slot = (uint32_t *)scratch_at(wave, 0, common + (dword * 4));
      if (t->shape.kind == ISA_LOAD)
        copy_active(t->result + (dword * ISA_MAX_LANES), slot, lanes, span);
      else
        copy_active(slot, t->data[0] + (dword * ISA_MAX_LANES), lanes, span);
    }
    return true;
  }
  FOR_ACTIVE(lane, lanes) {
    size_t at = row[lane] + offset;
    if (at + bytes > wave->scratch_bytes_per_lane)
      return fault(r, ISA_STOP_SCRATCH_FAULT, at, lane);
    access_scratch_lane(r, lane, at);
  }
  return true;
}

// Instructions

INLINE rows address_rows(const isa_wave *wave, const memory_instruction *m) {
  if (!is_vector(&m->vector_address))
    return (rows){isa_zero_row, isa_zero_row};
  const uint32_t *row = vector_row(wave, &m->vector_address);
  return (rows){row, m->vector_address.type.bits == 64 ? row + ISA_MAX_LANES : isa_zero_row};
}

INLINE bool access_global_at(request *r, uint64_t lanes, rows address, uint64_t offset) {
  FOR_SPAN(lane, span_of(lanes)) {
    r->address[lane] = join(address.low[lane], address.high[lane]) + offset;
  }
  return access_global(r, lanes);
}

INLINE uint64_t lanes_equal_to(const uint32_t *row, uint32_t value, uint64_t lanes) {
  uint64_t equal = 0;
  FOR_ACTIVE(lane, lanes) { equal |= (uint64_t)(row[lane] == value) << lane; }
  return equal;
}

VECTORISED static bool run_global(request *r, const memory_instruction *m, uint64_t lanes) {
  return access_global_at(r, lanes, address_rows(r->wave, m),
                          read_scalar(r->wave, &m->scalar_address) + m->offset[0]);
}

// The aperture is chosen before the offset is added.
VECTORISED static bool run_flat(request *r, const memory_instruction *m, uint64_t lanes) {
  const isa_wave *wave = r->wave;
  rows address = address_rows(wave, m);
  uint32_t shared = wave->sgpr[ISA_SHARED_BASE + 1];
  uint32_t private = wave->sgpr[ISA_PRIVATE_BASE + 1];
  uint32_t first = address.high[first_lane(lanes)];
  uint64_t in_lds = first == shared ? lanes : 0;
  uint64_t in_scratch = first == private ? lanes : 0;
  if (!is_uniform(address.high, lanes)) {
    in_lds = lanes_equal_to(address.high, shared, lanes);
    in_scratch = lanes_equal_to(address.high, private, lanes);
  }
  uint64_t in_global = lanes & ~(in_lds | in_scratch);

  if (in_scratch &&
      !access_scratch(r, in_scratch, read_pair(wave, ISA_FLAT_SCRATCH), address.low, m->offset[0]))
    return false;
  if (in_lds) {
    set_offsets(r, address.low, m->offset[0], in_lds);
    if (!access_lds(r, in_lds))
      return false;
  }
  return !in_global || access_global_at(r, in_global, address, m->offset[0]);
}

static bool run_scratch(request *r, const memory_instruction *m, uint64_t lanes) {
  const isa_wave *wave = r->wave;
  return access_scratch(r, lanes, read_pair(wave, ISA_FLAT_SCRATCH), address_rows(wave, m).low,
                        (uint32_t)read_scalar(wave, &m->scalar_address) + m->offset[0]);
}

// What a load, or an atomic that returns, gives out of range.
static void give_zeros(transfer t, uint64_t lanes) {
  uint64_t zeros[8] = {0};
  if (t.shape.kind != ISA_LOAD && !t.shape.returns)
    return;
  t.shape.kind = ISA_LOAD;
  FOR_ACTIVE(lane, lanes) { isa_transfer_lane(&t, lane, zeros); }
}

static bool access_listed(request *r, uint64_t lanes, const uint64_t *address) {
  FOR_ACTIVE(lane, lanes) { r->address[lane] = address[lane]; }
  return !lanes || access_global(r, lanes);
}

// Not inlined, so that scratch does not pay for its frame.
__attribute__((noinline)) static bool access_buffer(request *r, const memory_instruction *m,
                                                    uint64_t lanes) {
  buffer_access access;
  isa_locate_in_buffer(r->wave, m, lanes, &access);
  if (!access_listed(r, access.whole, access.address[0]))
    return false;
  lanes &= ~access.whole;
  r->transfer.shape.bytes /= access.part_count;
  for (unsigned part = 0; lanes && part < access.part_count; part++) {
    if (!access_listed(r, lanes & access.in_range[part], access.address[part]))
      return false;
    give_zeros(r->transfer, lanes & ~access.in_range[part]);
    r->transfer.result += ISA_MAX_LANES;
    r->transfer.data[0] += ISA_MAX_LANES;
  }
  return true;
}

// The descriptor of the wave's scratch is known by its base.
INLINE bool run_buffer(request *r, const memory_instruction *m, uint64_t lanes) {
  const isa_wave *wave = r->wave;
  const uint32_t *descriptor = descriptor_of(wave, m);
  uint64_t base = buffer_base(descriptor);
  uint64_t start = base + read_scalar(wave, &m->scalar_offset);
  uint64_t scratch = (uintptr_t)wave->scratch;
  if (adds_lane(descriptor) &&
      (base == scratch ||
       start - scratch < (uint64_t)wave->scratch_bytes_per_lane * wave->lane_count))
    return access_scratch(r, lanes, start, address_rows(wave, m).low, m->offset[0]);
  return !describes_buffer(descriptor) || access_buffer(r, m, lanes);
}

// A lane fills a dword of LDS, or has a slot of four if it loads more.
static bool load_to_lds(request r, const memory_instruction *m, uint64_t lanes,
                        bool (*load)(request *r, const memory_instruction *m, uint64_t lanes)) {
  _Alignas(64) isa_vgpr loaded[4] = {0};
  r.transfer.result = (uint32_t *)loaded;
  if (!load(&r, m, lanes))
    return false;
  unsigned bytes = m->shape.bytes < 4 ? 4 : m->shape.bytes;
  r.transfer = (transfer){.shape = {.kind = ISA_STORE, .bytes = bytes},
                          .data = {(uint32_t *)loaded},
                          .stride = ISA_MAX_LANES};
  uint32_t start = (r.wave->sgpr[ISA_M0] & 0x3fffc) + m->offset[0];
  FOR_ACTIVE(lane, lanes) { r.address[lane] = start + (lane * (bytes == 4 ? 4 : 16)); }
  return access_lds(&r, lanes);
}

static bool run_global_to_lds(request *r, const memory_instruction *m, uint64_t lanes) {
  return load_to_lds(*r, m, lanes, run_global);
}

static bool run_buffer_to_lds(request *r, const memory_instruction *m, uint64_t lanes) {
  return load_to_lds(*r, m, lanes, run_buffer);
}

VECTORISED static bool run_lds(request *r, const memory_instruction *m, uint64_t lanes) {
  set_offsets(r, address_rows(r->wave, m).low, m->offset[0], lanes);
  if (!access_lds(r, lanes))
    return false;
  if (!m->is_pair)
    return true;
  // The first load may have overwritten the address register.
  uint32_t distance = m->offset[1] - m->offset[0];
  FOR_SPAN(lane, span_of(lanes)) { r->address[lane] = (uint32_t)r->address[lane] + distance; }
  r->transfer.data[0] = vector_row(r->wave, &m->data[1]);
  r->transfer.result += (size_t)m->shape.bytes / 4 * ISA_MAX_LANES;
  return access_lds(r, lanes);
}

#define VECTOR_EXECUTOR(name, run)                                                                 \
  bool name(isa_wave *wave, const instruction *self, isa_stop *stop) {                             \
    request r;                                                                                     \
    start_request(&r, wave, &self->memory, stop);                                                  \
    uint64_t lanes = active_lanes(wave);                                                           \
    return !lanes || run(&r, &self->memory, lanes);                                                \
  }

VECTOR_EXECUTOR(isa_execute_global, run_global)
VECTOR_EXECUTOR(isa_execute_flat, run_flat)
VECTOR_EXECUTOR(isa_execute_scratch, run_scratch)
VECTOR_EXECUTOR(isa_execute_buffer, run_buffer)
VECTOR_EXECUTOR(isa_execute_lds, run_lds)
VECTOR_EXECUTOR(isa_execute_global_to_lds, run_global_to_lds)
VECTOR_EXECUTOR(isa_execute_buffer_to_lds, run_buffer_to_lds)

// A scalar load ignores the low bits of its address.
INLINE uint64_t aligned_for(const memory_instruction *m, uint64_t address) {
  return address & -(uint64_t)(m->shape.bytes < 4 ? m->shape.bytes : 4);
}

INLINE void start_scalar_request(request *r, isa_wave *wave, const memory_instruction *m,
                                 isa_stop *stop) {
  start_request(r, wave, m, stop);
  r->transfer = (transfer){.shape = m->shape, .result = &wave->sgpr[m->result.value], .stride = 1};
}

bool isa_execute_scalar_load(isa_wave *wave, const instruction *self, isa_stop *stop) {
  const memory_instruction *m = &self->memory;
  request r;
  start_scalar_request(&r, wave, m, stop);
  uint64_t address =
      read_scalar(wave, &m->scalar_address) + read_scalar(wave, &m->scalar_offset) + m->offset[0];
  r.address[0] = aligned_for(m, address);
  return access_global(&r, 1);
}

// The dwords that are in range are loaded, and the rest are zero.
bool isa_execute_scalar_buffer_load(isa_wave *wave, const instruction *self, isa_stop *stop) {
  const memory_instruction *m = &self->memory;
  request r;
  start_scalar_request(&r, wave, m, stop);
  const uint32_t *descriptor = descriptor_of(wave, m);
  uint64_t size = aligned_for(m, isa_buffer_bytes(descriptor));
  uint64_t offset = aligned_for(m, read_scalar(wave, &m->scalar_offset) + m->offset[0]);
  r.address[0] = aligned_for(m, buffer_base(descriptor)) + offset;
  give_zeros(r.transfer, 1);
  if (offset >= size)
    return true;
  if (size - offset < m->shape.bytes)
    r.transfer.shape.bytes = size - offset;
  return access_global(&r, 1);
}
