// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A team's one copy of a reduced array, for passes/lower/array_reduction.cpp. An element has 4 or 8
// bytes. All threads of the block make each call, with no bytes if the array does not fit.
#include "core/threads.h"
#include "workarounds/inlining.h"
#include "workarounds/lds_access.h"

EXTERN_INLINE void __ompwave_begin_team_array(LDS char *copy, uint32_t bytes, uint32_t size,
                                              uint64_t identity) {
  for (uint32_t offset = thread_slot() * size; offset < bytes; offset += slot_count() * size)
    if (size == sizeof(uint32_t))
      *(LDS uint32_t *)(copy + offset) = (uint32_t)identity;
    else
      *(LDS uint64_t *)(copy + offset) = identity;
  __kmpc_impl_aligned_barrier();
}

EXTERN_INLINE void *__ompwave_team_array_or(LDS char *copy, uint32_t bytes, void *original) {
  return bytes ? lds_address(copy, 0) : original;
}

// `merge` updates an element of the original atomically.
EXTERN_INLINE void __ompwave_end_team_array(LDS char *copy, uint32_t bytes, uint32_t size,
                                            uint64_t identity, char *original,
                                            void (*merge)(void *into, void *from)) {
  __kmpc_impl_aligned_barrier();
  for (uint32_t offset = thread_slot() * size; offset < bytes; offset += slot_count() * size) {
    LDS char *element = copy + offset;
    if ((size == sizeof(uint32_t) ? *(LDS uint32_t *)element : *(LDS uint64_t *)element) !=
        identity)
      merge(original + offset, (void *)element);
  }
}
