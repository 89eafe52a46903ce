// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Gives each block red zones, keeps the shadow, and holds freed blocks back for a while.
//
// Blocks are whole units, so each word of the shadow has one owner. A block has at least a unit of
// red zone before it, and its last unit ends in one. The shadow thus says where a block starts and
// ends, and nothing is kept in the red zones or in freed bytes.
#include "memory/checked_heap.h"

#include "core/peers.h"
#include "core/services.h"
#include "memory/heap_blocks.h"

#define RED_UNIT (SHADOW_RED_ZONE * 0x01010101U)
#define FREED_UNIT (SHADOW_FREED * 0x01010101U)

enum { LEAST_AFTER = 16, MOST_SCALED_ZONE = 2048, SIZE_TO_ZONE = 16 };
enum { QUARANTINE_FRACTION = 4 }; // of the heap

INLINE GLOBAL uint32_t *shadow_of(const void *pointer) {
  size_t offset = (const char *)pointer - __ompwave_services.heap.memory;
  return (GLOBAL uint32_t *)__ompwave_checks.heap_shadow + offset / HEAP_UNIT;
}

// For a unit that has the last `usable` bytes of a block, fewer than all.
INLINE uint32_t shadow_of_end(uint32_t usable) {
  uint32_t shift = usable / SHADOW_GRANULE * 8, part = usable % SHADOW_GRANULE;
  return (part ? RED_UNIT << 8 | part : RED_UNIT) << shift;
}

INLINE uint32_t as_freed(uint32_t word) {
  uint32_t usable = ((~word & 0x80808080) >> 7) * 0xff;
  return (word & ~usable) | (FREED_UNIT & usable);
}

// The first word of the live block at `pointer`, or RED_UNIT if there is none.
INLINE uint32_t first_word(const void *pointer) {
  struct heap heap = __ompwave_services.heap;
  uintptr_t offset = (uintptr_t)pointer - (uintptr_t)heap.memory;
  if (offset == 0 || offset % HEAP_UNIT || offset >= heap_size(heap))
    return RED_UNIT;
  uint32_t word = __kmpc_impl_atomic_load(shadow_of(pointer), SCOPE_DEVICE);
  return (word & 0xff) < SHADOW_GRANULE && shadow_of(pointer)[-1] == RED_UNIT ? word : RED_UNIT;
}

DEVICE_INLINE size_t __ompwave_checked_block_size(const void *pointer) {
  if (first_word(pointer) == RED_UNIT)
    return 0;
  GLOBAL const uint8_t *shadow = (GLOBAL const uint8_t *)shadow_of(pointer);
  size_t granules = 0;
  while (shadow[granules] == 0)
    granules++;
  return granules * SHADOW_GRANULE + (shadow[granules] < SHADOW_GRANULE ? shadow[granules] : 0);
}

// The quarantine

INLINE GLOBAL struct quarantine *quarantine(void) {
  return (GLOBAL struct quarantine *)__ompwave_checks.quarantine;
}

// What a block counts for in the quarantine, given the word after those that are wholly freed.
INLINE uint64_t weight_of(const void *block, GLOBAL const uint32_t *end) {
  return (uint64_t)(end - shadow_of(block) + 2) * HEAP_UNIT;
}

DEVICE_INLINE bool __ompwave_quarantine_block(void *pointer) {
  uint32_t word = first_word(pointer);
  GLOBAL uint32_t *shadow = shadow_of(pointer);
  // Of two threads that free one block at once, one fails here.
  if (word == RED_UNIT ||
      __kmpc_impl_atomic_cas(shadow, word, as_freed(word), SCOPE_DEVICE) != word)
    return false;
  for (word = as_freed(word); word == FREED_UNIT; *shadow = word)
    word = as_freed(*++shadow);

  size_t unit = (size_t)((char *)pointer - __ompwave_services.heap.memory) / HEAP_UNIT;
  GLOBAL struct quarantine_part *part = &quarantine()->parts[unit / QUARANTINE_PART_UNITS];
  uint32_t row = unit / 64 % 64;
  __kmpc_impl_atomic_add(&quarantine()->weight, weight_of(pointer, shadow), SCOPE_DEVICE);
  __kmpc_impl_release(SCOPE_DEVICE); // this owner's accesses come before the block's return
  __kmpc_impl_atomic_or(&part->rows[row], bit(unit % 64), SCOPE_DEVICE);
  __kmpc_impl_release(SCOPE_DEVICE); // whoever clears the row's bit finds the block's
  __kmpc_impl_atomic_or(&part->rows_in_use, bit(row), SCOPE_DEVICE);
  return true;
}

// Its shadow says that it is freed until it is used again.
INLINE void release(char *block) {
  GLOBAL const uint32_t *end = shadow_of(block);
  while (*end == FREED_UNIT)
    end++;
  uint64_t weight = weight_of(block, end);
  __ompwave_return_block_around(__ompwave_services.heap, block - 1);
  __kmpc_impl_release(SCOPE_DEVICE); // whoever sees the lower weight can have the block
  __kmpc_impl_atomic_add(&quarantine()->weight, -weight, SCOPE_DEVICE);
}

INLINE uint64_t take_bits(GLOBAL uint64_t *word) {
  uint64_t bits = __kmpc_impl_atomic_exchange(word, 0, SCOPE_DEVICE);
  if (bits)
    __kmpc_impl_acquire(SCOPE_DEVICE);
  return bits;
}

// The parts take turns, so blocks leave roughly in the order in which the heap was filled.
INLINE void drain_next_part(void) {
  uint32_t number = __kmpc_impl_atomic_add(&quarantine()->turn, 1, SCOPE_DEVICE) %
                    (uint32_t)QUARANTINE_PARTS(heap_size(__ompwave_services.heap));
  GLOBAL struct quarantine_part *part = &quarantine()->parts[number];
  for (uint64_t rows = take_bits(&part->rows_in_use); rows; rows &= rows - 1)
    for (uint64_t bits = take_bits(&part->rows[first_bit(rows)]); bits; bits &= bits - 1) {
      size_t unit = ((size_t)number * 64 + first_bit(rows)) * 64 + first_bit(bits);
      release(__ompwave_services.heap.memory + unit * HEAP_UNIT);
    }
}

INLINE uint64_t load_weight(void) {
  return __kmpc_impl_atomic_load(&quarantine()->weight, SCOPE_DEVICE);
}

DEVICE_INLINE bool __ompwave_quarantine_is_empty(void) {
  bool is_empty = load_weight() == 0;
  __kmpc_impl_acquire(SCOPE_DEVICE);
  return is_empty;
}

DEVICE_INLINE void __ompwave_drain_quarantine(bool heap_is_full) {
  uint64_t weight = load_weight();
  uint64_t limit =
      heap_is_full ? weight / 2 : heap_size(__ompwave_services.heap) / QUARANTINE_FRACTION;
  // The lanes go round together, since one may wait for the blocks that another is returning.
  for (lanemask lanes = calling_lanes(); __kmpc_impl_ballot(lanes, weight > limit);)
    if (weight > limit) {
      drain_next_part();
      weight = load_weight();
    }
}

// Red zones

// A power of two. It keeps the alignment that heap.h promises, and is larger for a large block.
INLINE uint32_t zone_before(size_t size) {
  size_t alignment = MIN(size & -size, (size_t)page_size(__ompwave_services.heap));
  size_t scaled = MIN(size / SIZE_TO_ZONE, (size_t)MOST_SCALED_ZONE);
  return (uint32_t)bit(last_bit(alignment | scaled | HEAP_UNIT));
}

DEVICE_INLINE size_t __ompwave_with_red_zones(size_t size) {
  size_t room = zone_before(size) + round_up(size + LEAST_AFTER, zone_before(size));
  return room > size ? room : SIZE_MAX;
}

INLINE GLOBAL uint32_t *fill_shadow(GLOBAL uint32_t *shadow, GLOBAL const uint32_t *end,
                                    uint32_t word) {
#pragma nounroll
  while (shadow < end)
    *shadow++ = word;
  return shadow;
}

DEVICE_INLINE void *__ompwave_open_block(char *start, size_t size, uint32_t spare) {
  char *block = start + zone_before(size);
  size_t usable = size > spare ? size - spare : 1; // an empty block would have no shadow to free
  GLOBAL uint32_t *shadow = fill_shadow(shadow_of(start), shadow_of(block), RED_UNIT);
  shadow = fill_shadow(shadow, shadow_of(block + usable), 0);
  *shadow = shadow_of_end(usable % HEAP_UNIT);
  fill_shadow(shadow + 1, shadow_of(start + __ompwave_with_red_zones(size)), RED_UNIT);
  __kmpc_impl_release(SCOPE_DEVICE); // the shadow is there before any other thread has the pointer
  return block;
}
