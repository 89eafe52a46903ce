// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The heap's checked mode, below heap.h and inlined as heap_blocks.h is. The host has provided the
// heap, its shadow and its quarantine.
#ifndef OMPWAVE_CHECKED_HEAP_H
#define OMPWAVE_CHECKED_HEAP_H

#include "target_common.h"

DEVICE size_t __ompwave_with_red_zones(size_t size);

// Makes a block of `size` bytes in the room for it at `start`. The last `spare` are not usable.
DEVICE void *__ompwave_open_block(char *start, size_t size, uint32_t spare);

// If it is, a search for room that comes later has all the room that there is.
DEVICE bool __ompwave_quarantine_is_empty(void);

// Returns blocks to the heap until the quarantine is within its limit, or half as full as it was.
DEVICE void __ompwave_drain_quarantine(bool heap_is_full);

// False if no live block starts there.
DEVICE bool __ompwave_quarantine_block(void *pointer);

// 0 if no live block starts there.
DEVICE size_t __ompwave_checked_block_size(const void *pointer);

#endif
