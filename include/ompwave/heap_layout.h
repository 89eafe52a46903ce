// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The device heap's memory. The host only sizes and clears it; what the fields mean is
// in deviceRTL/src/memory/heap_blocks.c.
#ifndef OMPWAVE_HEAP_LAYOUT_H
#define OMPWAVE_HEAP_LAYOUT_H

#include <stdint.h>

enum {
  HEAP_MIN_BLOCK = 16,
  HEAP_MIN_PAGE_SHIFT = 12,
  HEAP_MAX_PAGE_SHIFT = 16,
  HEAP_SIZE_CLASSES = 22, // 16, 32, 48, 64, 96, 128, 192 ... half of the largest page
  HEAP_GROUP_PAGES = 64,
};

struct heap_page {
  uint64_t state;
  uint64_t run_length;
  uint64_t blocks[(1 << HEAP_MAX_PAGE_SHIFT) / HEAP_MIN_BLOCK / 64];
};

struct heap_group {
  uint64_t lists[1 + HEAP_SIZE_CLASSES];
  struct heap_page pages[HEAP_GROUP_PAGES];
};
_Static_assert(sizeof(struct heap_group) == 33976, "shared by host and device");

// All zeros describe an empty heap.
struct heap_index {
  uint32_t first_group[1 + HEAP_SIZE_CLASSES];
  struct heap_group groups[];
};

#define HEAP_GROUPS(page_count) (((page_count) + HEAP_GROUP_PAGES - 1) / HEAP_GROUP_PAGES)
#define HEAP_INDEX_SIZE(page_count)                                                                \
  (sizeof(struct heap_index) + HEAP_GROUPS(page_count) * sizeof(struct heap_group))

struct heap {
  struct heap_index *index;
  char *memory; // the pages, aligned to their size
  uint32_t page_count;
  uint32_t page_shift;
};
_Static_assert(sizeof(struct heap) == 24, "shared by host and device");

#endif
