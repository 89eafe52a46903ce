// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The fields of a buffer's resource descriptor on each generation, and its addressing.
#include "buffer.h"

// What must hold of an access. The first four are the values of OOB_SELECT, from gfx10.
typedef enum {
  CHECK_INDEX_AND_OFFSET,
  CHECK_INDEX,
  CHECK_NOT_EMPTY,
  CHECK_BYTES,
  CHECK_INDEX_AND_START,
  CHECK_NOTHING,
  CHECK_FAILS,
} range_check;

typedef struct {
  uint64_t stride, records;
  unsigned element_bytes; // of a swizzled buffer, else 0
  unsigned index_stride;
  range_check check;
} buffer;

static uint32_t stride_field(const uint32_t *descriptor) { return descriptor[1] >> 16 & 0x3fff; }

// gfx9 infers its check from the descriptor and the instruction.
static void describe_gfx9(const uint32_t *descriptor, bool indexed, buffer *b) {
  uint32_t format = descriptor[3] >> 15 & 15;
  b->element_bytes = descriptor[1] >> 31 ? 4 : 0;
  b->check = indexed && b->stride ? CHECK_INDEX : CHECK_BYTES;
  if (adds_lane(descriptor)) {
    b->stride |= format << 14;
    b->check = indexed ? b->check : CHECK_NOTHING;
  } else if (!format) {
    b->check = CHECK_FAILS;
  }
}

static void describe_rdna(const uint32_t *descriptor, isa_generation generation, buffer *b) {
  static const unsigned stride_scales[] = {1, 4, 8, 32};
  bool gfx10 = generation == ISA_GFX10;
  uint32_t format = descriptor[3] >> 12 & (gfx10 ? 0x7f : 0x3f);
  uint32_t swizzle = descriptor[1] >> (gfx10 ? 31 : 30);
  if (swizzle)
    b->element_bytes = swizzle == 3 ? 16 : 4;
  if (generation >= ISA_GFX12)
    b->stride *= stride_scales[descriptor[3] >> 18 & 3];
  b->check = descriptor[3] >> 28 & 3;
  if (!format && !adds_lane(descriptor))
    b->check = CHECK_FAILS;
  else if (b->check == CHECK_INDEX_AND_OFFSET && gfx10)
    b->check = CHECK_INDEX_AND_START;
  else if (b->check == CHECK_BYTES && swizzle && b->stride)
    b->check = CHECK_INDEX_AND_OFFSET;
}

static buffer describe(const uint32_t *descriptor, const memory_instruction *m,
                       uint32_t scalar_offset) {
  buffer b = {.stride = stride_field(descriptor),
              .records = descriptor[2],
              .index_stride = 8U << (descriptor[3] >> 21 & 3)};
  bool is_gfx9 = m->generation == ISA_GFX9;
  if (is_gfx9)
    describe_gfx9(descriptor, is_vector(&m->vector_index), &b);
  else
    describe_rdna(descriptor, m->generation, &b);
  // gfx9's manuals leave the scalar offset out of the check, but a gfx950 is reported to count it.
  if (is_gfx9 ? b.check == CHECK_BYTES : (descriptor[3] >> 28 & 3) == CHECK_BYTES)
    b.records -= scalar_offset < b.records ? scalar_offset : b.records;
  return b;
}

static bool is_in_range(const buffer *b, uint32_t index, uint64_t offset, unsigned bytes) {
  switch (b->check) {
  case CHECK_INDEX_AND_OFFSET:
    return index < b->records && offset + bytes <= b->stride;
  case CHECK_INDEX_AND_START:
    return index < b->records && offset < b->stride;
  case CHECK_INDEX:
    return index < b->records;
  case CHECK_NOT_EMPTY:
    return b->records != 0;
  case CHECK_BYTES:
    return offset + bytes <= b->records;
  default:
    return b->check == CHECK_NOTHING;
  }
}

// Swizzled, the same element of `index_stride` records lies side by side.
static uint64_t place_of(const buffer *b, uint32_t index, uint64_t offset) {
  if (!b->element_bytes)
    return (index * b->stride) + offset;
  uint64_t in_element = offset % b->element_bytes;
  uint64_t row = (index / b->index_stride * b->stride) + offset - in_element;
  return (row * b->index_stride) + (index % b->index_stride * b->element_bytes) + in_element;
}

static const uint32_t *row_or_zeros(const isa_wave *wave, const operand *o) {
  return is_vector(o) ? vector_row(wave, o) : isa_zero_row;
}

void isa_locate_in_buffer(const isa_wave *wave, const memory_instruction *m, uint64_t lanes,
                          buffer_access *out) {
  const uint32_t *descriptor = descriptor_of(wave, m);
  uint32_t scalar_offset = (uint32_t)read_scalar(wave, &m->scalar_offset);
  buffer b = describe(descriptor, m, scalar_offset);
  uint64_t base = buffer_base(descriptor) + scalar_offset;
  const uint32_t *indices = row_or_zeros(wave, &m->vector_index);
  const uint32_t *offsets = row_or_zeros(wave, &m->vector_address);

  unsigned bytes = m->shape.kind == ISA_ATOMIC || m->shape.bytes < 4 ? m->shape.bytes : 4;
  out->part_count = m->shape.bytes / bytes;
  out->whole = lanes;
  for (unsigned part = 0; part < out->part_count; part++) {
    out->in_range[part] = 0;
    FOR_ACTIVE(lane, lanes) {
      uint32_t index = indices[lane] + (adds_lane(descriptor) ? lane : 0);
      uint64_t offset = (uint64_t)(offsets[lane] + m->offset[0]) + (part * bytes);
      out->address[part][lane] = base + place_of(&b, index, offset);
      out->in_range[part] |= (uint64_t)is_in_range(&b, index, offset, bytes) << lane;
      if (out->address[part][lane] != out->address[0][lane] + (part * bytes))
        out->whole &= ~(UINT64_C(1) << lane);
    }
    out->whole &= out->in_range[part];
  }
}

uint64_t isa_buffer_bytes(const uint32_t *descriptor) {
  uint64_t stride = stride_field(descriptor);
  return (stride ? stride : 1) * descriptor[2];
}
