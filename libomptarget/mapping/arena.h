// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An arena holds the small maps of one target region: a block of device memory and its twin in
// pinned host memory. The kernel uses either the first, which one copy each way keeps in step with
// the twin, or the twin itself.
//
// A queue uses its arena again and again. If another thread keeps one of the mappings alive beyond
// the region, the arena stays with that mapping, and the queue takes a new one.
#ifndef OMPWAVE_ARENA_H
#define OMPWAVE_ARENA_H

#include "device/queue.h"

struct arena {
  struct device *device;
  atomic_uint users; // its mappings, and the queue
  char *on_device, *pinned;
  size_t used;
};

// Makes the queue's arena ready for a new region.
enum status arena_begin(struct queue *queue);

// Gives a mapping its storage, `skew` bytes past an aligned address. False if it does not fit.
bool arena_place(struct arena *arena, struct mapping *mapping, size_t skew, bool in_place);
void arena_remove(struct mapping *mapping);

// Whether a mapping of this size belongs in an arena.
bool arena_suits(size_t size);

// The twin of an address in the arena's device memory.
static inline char *arena_twin(const struct arena *arena, const char *device_address) {
  return arena->pinned + (device_address - arena->on_device);
}

#endif
