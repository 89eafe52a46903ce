// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The device heap, for the rest of the library. target_common.h has global_allocate and
// global_free. Any lanes may call these at any time.
#ifndef OMPWAVE_HEAP_H
#define OMPWAVE_HEAP_H

#include "core/services.h"
#include "core/stop.h"

// Then a block holds exactly the bytes that were asked for: see checked_heap.c.
INLINE bool heap_is_checked(void) { return __builtin_expect(!!__ompwave_checks.heap_shadow, 0); }

// Null when the heap is full. A block is aligned to 16, and to every power of two that divides
// `size`, up to the size of a page.
DEVICE void *__ompwave_allocate(size_t size);

// Null also for an alignment that is above the size of a page, or no power of two.
DEVICE void *__ompwave_allocate_aligned(size_t alignment, size_t size);

// How many bytes the block at `pointer` holds; 0 if no live block starts there.
DEVICE size_t __ompwave_block_size(const void *pointer);

DEVICE uint64_t __ompwave_heap_size(void);

INLINE void *allocate_or_stop(size_t size, const char *purpose) {
  void *block = __ompwave_allocate(size);
  if (!block)
    __ompwave_stop_heap_full(size, purpose);
  return block;
}

#endif
