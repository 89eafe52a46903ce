// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The ranges that a client's kernels divide into blocks.
#ifndef SIMULATOR_HEAPS_H
#define SIMULATOR_HEAPS_H

#include <stdint.h>

enum { GRANULE = 8, FREED = 0xfd };

typedef struct heap {
  uint64_t start, bytes, shadow_address;
  const uint8_t *shadow;
  const struct heap *next;
} heap;

// One that has an address from `lowest` to `highest`, or null.
const heap *heap_among(uint64_t lowest, uint64_t highest);
// The same, for the addresses of its shadow.
const heap *heap_with_shadow_among(uint64_t lowest, uint64_t highest);

#pragma GCC visibility push(default)
// For a client whose kernels divide a range into blocks, and keep a shadow of it as
// AddressSanitizer does: a byte for every 8, which is 0 if all can be used, 1 to 7 if that many
// can, 0xfd if they were freed, and any other negative value if they lie between blocks. All three
// are the GPU's addresses.
void simulator_watch_shadow(uint64_t start, uint64_t bytes, uint64_t shadow);
#pragma GCC visibility pop

#endif
