// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What a buffer's resource descriptor means: where an access falls, and whether it is in range.
#ifndef SIMULATOR_ISA_BUFFER_H
#define SIMULATOR_ISA_BUFFER_H

#include "instruction.h"

enum { MAX_BUFFER_PARTS = 4 };

// A load or store of several dwords has a part for each, which is placed and checked alone.
typedef struct {
  unsigned part_count;
  uint64_t in_range[MAX_BUFFER_PARTS]; // lanes
  uint64_t whole;                      // the lanes whose parts are all in range, and adjacent
  uint64_t address[MAX_BUFFER_PARTS][ISA_MAX_LANES];
} buffer_access;

INLINE const uint32_t *descriptor_of(const isa_wave *wave, const memory_instruction *m) {
  return &wave->sgpr[m->scalar_address.value];
}

INLINE uint64_t buffer_base(const uint32_t *descriptor) {
  return join(descriptor[0], descriptor[1] & 0xffff);
}

INLINE bool adds_lane(const uint32_t *descriptor) { return descriptor[3] >> 23 & 1; }

// A vector instruction that is given an image's descriptor does nothing.
INLINE bool describes_buffer(const uint32_t *descriptor) { return descriptor[3] >> 30 == 0; }

void isa_locate_in_buffer(const isa_wave *wave, const memory_instruction *m, uint64_t lanes,
                          buffer_access *out);

// The size that a scalar load is checked against.
uint64_t isa_buffer_bytes(const uint32_t *descriptor);

#endif
