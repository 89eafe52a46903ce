// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A queue of the copy engine, SDMA.
#ifndef SIMULATOR_SDMA_H
#define SIMULATOR_SDMA_H

#include "driver/thunk.h"
#include "gpu/copy.h"

// The indices count bytes, and never wrap.
typedef struct {
  copy_engine engine; // first
  const agent *gpu;
  const uint8_t *ring;
  uint64_t ring_bytes;
  uint64_t read_index, write_index, doorbell;
  bool halted; // by a fault, for good
} sdma_queue;

void sdma_start(sdma_queue *queue, const agent *gpu, const void *ring, uint64_t ring_bytes);

#endif
