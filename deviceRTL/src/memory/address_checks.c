// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// AddressSanitizer's checks, which passes/sanitize/ calls. Their `place` holds two strings, the
// file and the function.
#include "core/peers.h"
#include "core/stop.h"
#include "memory/heap.h"
#include "memory/heap_blocks.h"

#define NO_BAD_BYTE UINTPTR_MAX

// In the heap, by offsets

INLINE uintptr_t heap_offset(uintptr_t address) {
  return address - (uintptr_t)__ompwave_services.heap.memory;
}

INLINE bool is_in_checked_heap(uintptr_t address) {
  return heap_is_checked() && heap_offset(address) < heap_size(__ompwave_services.heap);
}

INLINE uint8_t shadow_at(uintptr_t granule) {
  return ((const GLOBAL uint8_t *)__ompwave_checks.heap_shadow)[granule];
}

// The heap's last bytes are a red zone, so the search stays inside it.
INLINE uintptr_t bad_byte_in_heap(uintptr_t address, uintptr_t end) {
  while (address < end) {
    uintptr_t start = address / SHADOW_GRANULE * SHADOW_GRANULE;
    uint8_t shadow = shadow_at(heap_offset(address) / SHADOW_GRANULE);
    uintptr_t usable_end = start + (shadow < SHADOW_GRANULE ? shadow : 0);
    if (shadow && usable_end < end)
      return usable_end > address ? usable_end : address;
    address = start + SHADOW_GRANULE;
  }
  return NO_BAD_BYTE;
}

// The granule of a block, live or freed, that is nearest to `granule`; or `count`. A red zone is at
// most two pages.
INLINE uintptr_t nearest_in_block(uintptr_t granule, uintptr_t count) {
  for (uintptr_t step = 0; step <= 2 * page_size(__ompwave_services.heap) / SHADOW_GRANULE;
       step++) {
    if (step <= granule && shadow_at(granule - step) != SHADOW_RED_ZONE)
      return granule - step;
    if (granule + step < count && shadow_at(granule + step) != SHADOW_RED_ZONE)
      return granule + step;
  }
  return count;
}

INLINE void find_block(struct bad_access *access) {
  uintptr_t count = heap_size(__ompwave_services.heap) / SHADOW_GRANULE;
  uintptr_t first = nearest_in_block(heap_offset(access->bad_byte) / SHADOW_GRANULE, count);
  if (first == count)
    return;
  uintptr_t last = first;
  while (first > 0 && shadow_at(first - 1) != SHADOW_RED_ZONE)
    first--;
  while (last + 1 < count && shadow_at(last + 1) != SHADOW_RED_ZONE)
    last++;
  uint8_t end = shadow_at(last);
  access->is_freed = end == SHADOW_FREED;
  access->block = (uintptr_t)__ompwave_services.heap.memory + first * SHADOW_GRANULE;
  access->block_size =
      (last - first) * SHADOW_GRANULE + (end && !access->is_freed ? end : SHADOW_GRANULE);
}

// In the guard table

// 0 if the entry is absent.
INLINE uintptr_t follow(uintptr_t entries, uintptr_t index) {
  uint64_t entry = ((const GLOBAL uint64_t *)entries)[index % GUARD_ENTRIES];
  return entry & GUARD_ENTRY_PRESENT ? entry - GUARD_ENTRY_PRESENT : 0;
}

INLINE uintptr_t bad_byte_in_table(uintptr_t address, uintptr_t end) {
  uintptr_t root = (uintptr_t)__ompwave_checks.guard_table;
  while (root && address < end && address >> GUARD_ADDRESS_BITS == 0) {
    uintptr_t directory = follow(root, address >> GUARD_DIRECTORY_SHIFT);
    uintptr_t leaf = directory ? follow(directory, address >> GUARD_LEAF_SHIFT) : 0;
    if (!leaf) {
      address = round_up(address + 1, bit(directory ? GUARD_LEAF_SHIFT : GUARD_DIRECTORY_SHIFT));
      continue;
    }
    const GLOBAL struct guard_cell *cell =
        (const GLOBAL struct guard_cell *)leaf + address / GUARD_CELL_SIZE % GUARD_LEAF_CELLS;
    uintptr_t start = address / GUARD_CELL_SIZE * GUARD_CELL_SIZE;
    uintptr_t usable_end = start + GUARD_CELL_SIZE - cell->after;
    if (address < start + cell->before)
      return address;
    if (cell->after && usable_end < end)
      return usable_end > address ? usable_end : address;
    address = start + GUARD_CELL_SIZE;
  }
  return NO_BAD_BYTE;
}

// The checks

INLINE uintptr_t find_bad_byte(uintptr_t address, size_t size) {
  uintptr_t end = address + size < address ? UINTPTR_MAX : address + size;
  return is_in_checked_heap(address) ? bad_byte_in_heap(address, end)
                                     : bad_byte_in_table(address, end);
}

// Returns if it finds nothing wrong after all. A program that passes a block on through relaxed
// atomics has no fence of its own that would bring the block's shadow along.
static NOINLINE void report(uintptr_t address, size_t size, enum access_kind kind,
                            const char *place, uint32_t line) {
  __kmpc_impl_acquire(SCOPE_DEVICE);
  struct bad_access access = {.address = address,
                              .size = size,
                              .bad_byte =
                                  kind == ACCESS_FREE ? address : find_bad_byte(address, size),
                              .kind = kind,
                              .is_in_heap = is_in_checked_heap(address)};
  if (access.bad_byte == NO_BAD_BYTE)
    return;
  if (access.is_in_heap)
    find_block(&access);
  const char *function = place;
  while (*function++)
    continue;
  __ompwave_stop_bad_access(access, place, line, function);
}

EXTERN NOINLINE void __ompwave_sanitize_access(const void *pointer, size_t size,
                                               enum access_kind kind, const char *place,
                                               uint32_t line) {
  if (__builtin_expect(find_bad_byte((uintptr_t)pointer, size) != NO_BAD_BYTE, 0))
    report((uintptr_t)pointer, size, kind, place, line);
}

// Gives what strnlen does.
EXTERN NOINLINE size_t __ompwave_sanitize_string(const char *text, size_t limit, const char *place,
                                                 uint32_t line) {
  for (size_t length = 0; length < limit; length++) {
    if (find_bad_byte((uintptr_t)(text + length), 1) != NO_BAD_BYTE)
      report((uintptr_t)text, length + 1, ACCESS_READ, place, line);
    if (!text[length]) // NOLINT(clang-analyzer-core.FixedAddressDereference): NO_BAD_BYTE is none
      return length;
  }
  return limit;
}

// The program may have its own malloc, so any other pointer is left to `free` to judge.
EXTERN NOINLINE void __ompwave_sanitize_free(const void *pointer, const char *place,
                                             uint32_t line) {
  uintptr_t address = (uintptr_t)pointer;
  if (!is_in_checked_heap(address))
    return;
  uintptr_t granule = heap_offset(address) / SHADOW_GRANULE;
  lanemask same = peers_with((uint32_t)granule);
  same &= peers_with((uint32_t)(granule >> 32));
  if (shadow_at(granule) == SHADOW_FREED) // it may have been used again since this thread looked
    __kmpc_impl_acquire(SCOPE_DEVICE);
  if (shadow_at(granule) == SHADOW_FREED || bit_count(same) > 1)
    report(address, 0, ACCESS_FREE, place, line);
}
