// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The device heap: the host's or the image's own, and checked if the host says so.
#include "memory/heap.h"

#include "core/bits.h"
#include "memory/checked_heap.h"
#include "memory/heap_blocks.h"
#include "workarounds/spmd_conversion.h"

// Under a host that provides no heap, each image has this one.
enum { OWN_PAGE_SHIFT = 15, OWN_PAGE_COUNT = 256 };
static uint64_t own_index[HEAP_INDEX_SIZE(OWN_PAGE_COUNT) / sizeof(uint64_t)];
static char own_memory[(OWN_PAGE_COUNT + 1) << OWN_PAGE_SHIFT];

INLINE struct heap current_heap(void) {
  if (__ompwave_services.heap.index)
    return __ompwave_services.heap;
  TELL_HOST(NEEDS_HEAP);
  char *memory = own_memory + -(uintptr_t)own_memory % (1 << OWN_PAGE_SHIFT);
  return (struct heap){(struct heap_index *)own_index, memory, OWN_PAGE_COUNT, OWN_PAGE_SHIFT};
}

// Only a checked heap needs a second attempt. The loop is the caller's, because the compiler would
// fill registers with all that it can hoist out of one here; and the request comes back to it,
// because keeping that across the call would cost it a stack frame.
struct attempt {
  uintptr_t size_or_block;
  uint32_t spare; // the last bytes, which are there for alignment alone; or ANSWERED
};
#define ANSWERED UINT32_MAX

static NOINLINE struct attempt try_to_allocate(size_t size, uint32_t spare) {
  forbid_spmd_conversion();
  bool is_last = true;
  size_t room = size;
  if (heap_is_checked()) {
    is_last = __ompwave_quarantine_is_empty();
    room = __ompwave_with_red_zones(size);
  }
  char *block = __ompwave_take_block(current_heap(), room);
  if (heap_is_checked()) {
    if (block)
      block = __ompwave_open_block(block, size, spare);
    __ompwave_drain_quarantine(!block);
    if (!block && !is_last)
      return (struct attempt){size, spare};
  }
  return (struct attempt){(uintptr_t)block, ANSWERED};
}

INLINE void *allocate(size_t size, uint32_t spare) {
  struct attempt attempt = {size, spare};
  do // a constant that all callers share can still be folded into the function
    attempt = try_to_allocate(__builtin_constant_p(size) ? size : attempt.size_or_block,
                              __builtin_constant_p(spare) ? spare : attempt.spare);
  while (attempt.spare != ANSWERED);
  return (void *)attempt.size_or_block;
}

DEVICE_INLINE void *__ompwave_allocate(size_t size) { return allocate(size, 0); }

DEVICE void *__ompwave_allocate_aligned(size_t alignment, size_t size) {
  if (!is_power_of_two(alignment) || alignment > page_size(current_heap()) ||
      size > SIZE_MAX - alignment)
    return NULL;
  size_t rounded = size ? round_up(size, alignment) : alignment;
  return allocate(rounded, (uint32_t)(rounded - size));
}

DEVICE size_t __ompwave_block_size(const void *pointer) {
  if (heap_is_checked())
    return __ompwave_checked_block_size(pointer);
  return __ompwave_room_in_block(current_heap(), pointer);
}

DEVICE uint64_t __ompwave_heap_size(void) { return heap_size(current_heap()); }

EXTERN char *global_allocate(uint32_t size) { return __ompwave_allocate(size); }

EXTERN NOINLINE int global_free(void *pointer) {
  if (!pointer)
    return 0;
  if (heap_is_checked())
    return !__ompwave_quarantine_block(pointer);
  return !__ompwave_return_block(current_heap(), pointer);
}
