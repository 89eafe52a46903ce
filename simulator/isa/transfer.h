// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Moves data between a wave's registers and host memory, once the addresses are known and checked.
#ifndef SIMULATOR_ISA_TRANSFER_H
#define SIMULATOR_ISA_TRANSFER_H

#include "instruction.h"

// The last two are of lanes with no gap: their bytes follow one another, or are the same bytes.
typedef enum { SCATTERED, DENSE, COMMON } address_spacing;

// A lane's dword N is at [N * stride + lane].
typedef struct isa_transfer {
  data_shape shape;
  uint32_t *result;
  const uint32_t *data[2]; // the second is null unless an atomic has it
  size_t stride;
  address_spacing spacing;
} transfer;

void isa_transfer_lane(const transfer *t, size_t lane, void *memory);
// Each lane's memory is at `base` plus its address.
void isa_transfer_lanes(const transfer *t, uint64_t lanes, const uint64_t *address, uintptr_t base);

#endif
