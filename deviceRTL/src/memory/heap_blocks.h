// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The blocks of a heap, below heap.h. All of this is inlined, since a call from one of that file's
// functions would cost every kernel that allocates a stack frame.
#ifndef OMPWAVE_HEAP_BLOCKS_H
#define OMPWAVE_HEAP_BLOCKS_H

#include "ompwave/heap_layout.h"
#include "target_common.h"

INLINE uint32_t page_size(struct heap heap) { return 1U << heap.page_shift; }
INLINE uint64_t heap_size(struct heap heap) { return (uint64_t)heap.page_count << heap.page_shift; }

// As __ompwave_allocate.
DEVICE void *__ompwave_take_block(struct heap heap, size_t size);

// False if no live block starts there.
DEVICE bool __ompwave_return_block(struct heap heap, void *start);
// For an address less than a page into a live block.
DEVICE void __ompwave_return_block_around(struct heap heap, void *inner);

// 0 if no live block starts there.
DEVICE size_t __ompwave_room_in_block(struct heap heap, const void *start);

#endif
