// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A list that any thread may add to while kernels run.
#include "checks/heaps.h"

#include "memory/zones.h"
#include "support/basics.h"

#include <stdatomic.h>

static const heap *_Atomic heaps; // newest first, and never freed

void simulator_watch_shadow(uint64_t start, uint64_t bytes, uint64_t shadow) {
  heap *added = allocate(sizeof *added);
  *added = (heap){start, bytes, shadow, zone_storage(shadow), heaps};
  while (!atomic_compare_exchange_weak(&heaps, &added->next, added))
    continue;
}

const heap *heap_among(uint64_t lowest, uint64_t highest) {
  const heap *each = heaps;
  while (each && (highest < each->start || lowest >= each->start + each->bytes))
    each = each->next;
  return each;
}

const heap *heap_with_shadow_among(uint64_t lowest, uint64_t highest) {
  const heap *each = heaps;
  while (each &&
         (highest < each->shadow_address || lowest >= each->shadow_address + each->bytes / GRANULE))
    each = each->next;
  return each;
}
