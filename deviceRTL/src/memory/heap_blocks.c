// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds room in a heap. It takes no lock, since the lanes of an AMD wave cannot wait for each
// other.
//
// Memory is cut into pages. A page is free, or holds blocks of one size class, or is part of a run
// that makes one large block. Its `state` word alone decides which, and counts its users; the page
// is free again as soon as that count is 0. To get blocks, a wave first adds to the count and then
// sets bits in `blocks`. Freeing clears the bit first, so whoever is counted will find a bit.
//
// The count is raised without looking, and what was too much is put back: under contention that
// costs two atomic operations where a compare-and-swap loop costs one for each contender.
//
// The `lists` of a group say which of its pages are free, and which have room for each class.
// Whoever changes a state toggles the bits that the change implies. Toggles commute, so the lists
// are exact whenever no change is under way. A search that they fail reads the states themselves.
#include "memory/heap_blocks.h"

#include "core/peers.h"
#include "core/stop.h"

// A page's use is one of these or a size class, from 1. It is also the list that the page is on.
enum { USE_FREE = 0, USE_RUN = HEAP_SIZE_CLASSES + 1, NO_LIST = USE_RUN };

// The fields of a state, from the lowest: users, use, and the blocks ever asked for, which tells
// each wave where to start looking for clear bits.
enum { USE_SHIFT = 24, ASKED_SHIFT = 32 };

// Size classes

INLINE uint32_t class_of_size(uint32_t size) {
  if (size <= 2 * HEAP_MIN_BLOCK)
    return size <= HEAP_MIN_BLOCK ? 1 : 2;
  uint32_t top = last_bit(size - 1);
  return 2 * top - 7 + ((size - 1) >> (top - 1) & 1);
}

INLINE uint32_t size_of_class(uint32_t class) {
  return class == 1 ? HEAP_MIN_BLOCK : (2 + class % 2) << (class / 2 + 3);
}

// bytes / size_of_class(class), for up to a page, without the division that GPUs lack or a branch.
INLINE uint32_t blocks_in(uint32_t bytes, uint32_t class) {
  uint32_t units = bytes >> (class / 2 + 3);
  uint32_t in_thirds = class % 2 & (class > 1);
  return units * (in_thirds ? (1 << 17) / 3 + 1 : (1 << 17) / 2) >> 17;
}

// Pages

INLINE uint32_t capacity(struct heap heap, uint32_t class) {
  return blocks_in(page_size(heap), class);
}

INLINE GLOBAL struct heap_index *index_of(struct heap heap) {
  return (GLOBAL struct heap_index *)heap.index;
}

INLINE GLOBAL struct heap_page *page_at(struct heap heap, uint32_t page) {
  return &index_of(heap)->groups[page / HEAP_GROUP_PAGES].pages[page % HEAP_GROUP_PAGES];
}

INLINE char *page_memory(struct heap heap, uint32_t page) {
  return heap.memory + ((size_t)page << heap.page_shift);
}

INLINE uint64_t load_state(struct heap heap, uint32_t page) {
  return __kmpc_impl_atomic_load(&page_at(heap, page)->state, SCOPE_DEVICE);
}

INLINE uint32_t users_of(uint64_t state) { return (uint32_t)(state & bits_below(USE_SHIFT)); }
INLINE uint32_t use_of(uint64_t state) { return (uint32_t)state >> USE_SHIFT; }
INLINE uint64_t more_users(uint32_t count) { return (uint64_t)count << ASKED_SHIFT | count; }

INLINE uint32_t list_of(struct heap heap, uint64_t state) {
  uint32_t use = use_of(state);
  bool has_room = users_of(state) < capacity(heap, use);
  return use == USE_FREE || has_room ? use : NO_LIST;
}

INLINE void toggle(struct heap heap, uint32_t page, uint32_t list) {
  if (list != NO_LIST)
    __kmpc_impl_atomic_xor(&index_of(heap)->groups[page / HEAP_GROUP_PAGES].lists[list],
                           bit(page % HEAP_GROUP_PAGES), SCOPE_DEVICE);
}

static void relist(struct heap heap, uint32_t page, uint64_t old_state, uint64_t new_state) {
  uint32_t from = list_of(heap, old_state);
  uint32_t to = list_of(heap, new_state);
  if (from == to)
    return;
  toggle(heap, page, to);
  toggle(heap, page, from);
}

// The pages of a group that are on a list.
static uint64_t listed_pages(struct heap heap, uint32_t group, uint32_t list, bool exact) {
  uint32_t first = group * HEAP_GROUP_PAGES;
  uint32_t count = MIN(heap.page_count - first, (uint32_t)HEAP_GROUP_PAGES);
  uint64_t pages = 0;
  if (exact) {
    for (uint32_t i = 0; i < count; i++)
      pages |= list_of(heap, load_state(heap, first + i)) == list ? bit(i) : 0;
    return pages;
  }
  pages = __kmpc_impl_atomic_load(&index_of(heap)->groups[group].lists[list], SCOPE_DEVICE);
  return list == USE_FREE ? ~pages & bits_below(count) : pages; // all start on the free list
}

// Gives a free page a use and its first users. False if it is not free.
static bool open_page(struct heap heap, uint32_t page, uint32_t use, uint32_t users) {
  uint64_t state = 0;
  while (use_of(state) == USE_FREE) {
    // Users that it has already came too late for its last use, and will put themselves back.
    uint64_t opened = (users_of(state) | use << USE_SHIFT) + more_users(users);
    uint64_t seen =
        __kmpc_impl_atomic_cas(&page_at(heap, page)->state, state, opened, SCOPE_DEVICE);
    if (seen == state) {
      relist(heap, page, state, opened);
      return true;
    }
    state = seen;
  }
  return false;
}

static void put_back(struct heap heap, uint32_t page, uint32_t users) {
  GLOBAL uint64_t *state = &page_at(heap, page)->state;
  uint64_t before = __kmpc_impl_atomic_add(state, -(uint64_t)users, SCOPE_DEVICE);
  ASSERT(users_of(before) >= users);
  uint64_t after = before - users;
  // If the exchange fails there is a new user, who will come here in turn.
  if (users_of(after) == 0 && __kmpc_impl_atomic_cas(state, after, 0, SCOPE_DEVICE) == after)
    after = 0;
  relist(heap, page, before, after);

  uint32_t use = use_of(before);
  if (use != USE_RUN && list_of(heap, before) != list_of(heap, after))
    __kmpc_impl_atomic_min(&index_of(heap)->first_group[use], page / HEAP_GROUP_PAGES,
                           SCOPE_DEVICE);
}

// Blocks of a size class

// A wave is counted among the users of `page`, and has yet to set that many bits.
struct reservation {
  uint32_t page, count;
  uint32_t position; // the block to try next
};

static struct reservation join_page(struct heap heap, uint32_t page, uint32_t class,
                                    uint32_t wanted) {
  uint64_t before =
      __kmpc_impl_atomic_add(&page_at(heap, page)->state, more_users(wanted), SCOPE_DEVICE);
  relist(heap, page, before, before + more_users(wanted));
  uint32_t blocks = capacity(heap, class);
  uint32_t granted = list_of(heap, before) == class ? MIN(wanted, blocks - users_of(before)) : 0;
  if (granted < wanted)
    put_back(heap, page, wanted - granted);
  return (struct reservation){page, granted, (uint16_t)(before >> ASKED_SHIFT) % blocks};
}

// Pages with room come before free ones. Waves that arrive at once spread over several free pages,
// but over few enough that all classes together cannot take the whole heap that way.
static struct reservation reserve_in_group(struct heap heap, uint32_t group, uint32_t class,
                                           uint32_t wanted, bool exact) {
  for (uint64_t untried = ~(uint64_t)0;;) {
    uint64_t free = listed_pages(heap, group, USE_FREE, exact) & untried;
    uint64_t with_room = listed_pages(heap, group, class, exact) & untried;
    if (!(free | with_room))
      return (struct reservation){0};
    uint32_t choices =
        with_room ? bit_count(with_room) : MIN(bit_count(free), HEAP_GROUPS(heap.page_count));
    uint32_t choice = nth_bit(with_room ? with_room : free, pick_for_wave(choices));
    uint32_t page = group * HEAP_GROUP_PAGES + choice;
    if (!with_room && open_page(heap, page, class, wanted))
      return (struct reservation){page, wanted, 0};
    struct reservation reservation = join_page(heap, page, class, wanted);
    if (reservation.count)
      return reservation;
    // In the exact round a page may have become free meanwhile, and there is no round after it.
    if (exact && open_page(heap, page, class, wanted))
      return (struct reservation){page, wanted, 0};
    untried &= ~bit(choice);
  }
}

// From 1 to `wanted` blocks, or none if the heap is full. Low pages come first, which keeps the
// high ones free for runs; `first_group` saves passing over those that were full last time.
static struct reservation reserve(struct heap heap, uint32_t class, uint32_t wanted) {
  uint32_t groups = HEAP_GROUPS(heap.page_count);
  GLOBAL uint32_t *first_group = &index_of(heap)->first_group[class];
  uint32_t first = __kmpc_impl_atomic_load(first_group, SCOPE_DEVICE);
  wanted = MIN(wanted, capacity(heap, class));
  for (uint32_t step = 0, group = first; step < 2 * groups; step++) {
    struct reservation reservation = reserve_in_group(heap, group, class, wanted, step >= groups);
    if (reservation.count) {
      if (group != first)
        __kmpc_impl_atomic_store(first_group, group, SCOPE_DEVICE);
      return reservation;
    }
    group = group + 1 < groups ? group + 1 : 0;
  }
  return (struct reservation){0};
}

// Sets at least one of the reserved bits, all in the word at which `position` is left.
static uint64_t claim_bits(struct heap heap, uint32_t class, struct reservation *reservation) {
  uint32_t blocks = capacity(heap, class);
  for (;;) {
    uint32_t word_start = reservation->position / 64 * 64;
    GLOBAL uint64_t *word = &page_at(heap, reservation->page)->blocks[word_start / 64];
    uint64_t clear = ~__kmpc_impl_atomic_load(word, SCOPE_DEVICE) &
                     bits_below(blocks - word_start) & ~bits_below(reservation->position % 64);
    uint64_t bits = lowest_bits(clear, reservation->count);
    if (!bits) {
      reservation->position = word_start + 64 < blocks ? word_start + 64 : 0;
      continue;
    }
    bits &= ~__kmpc_impl_atomic_or(word, bits, SCOPE_DEVICE);
    if (bits) {
      reservation->count -= bit_count(bits);
      __kmpc_impl_acquire(SCOPE_DEVICE); // the blocks' last owners are done with them
      return bits;
    }
  }
}

static void *allocate_block(struct heap heap, uint32_t class) {
  struct reservation reservation = {0};
  for (lanemask waiting = peers_with(class);;) {
    uint64_t bits = 0;
    if (is_leader(waiting)) {
      if (!reservation.count)
        reservation = reserve(heap, class, bit_count(waiting));
      if (reservation.count)
        bits = claim_bits(heap, class, &reservation);
    }
    __kmpc_impl_sync_lanes(waiting);
    bits = from_leader_64(waiting, bits);
    uint32_t page = from_leader(waiting, reservation.page);
    uint32_t word_start = from_leader(waiting, reservation.position) / 64 * 64;
    if (!bits)
      return NULL;
    uint32_t rank = rank_among(waiting);
    if (rank < bit_count(bits)) {
      uint32_t offset = (word_start + nth_bit(bits, rank)) * size_of_class(class);
      return page_memory(heap, page) + offset;
    }
    waiting &= ~lowest_bits(waiting, bit_count(bits));
  }
}

// Runs of pages

static void close_run(struct heap heap, uint32_t start, uint32_t length) {
  for (uint32_t i = 0; i < length; i++)
    put_back(heap, start + i, 1);
}

static bool open_run(struct heap heap, uint32_t start, uint32_t length) {
  for (uint32_t i = 0; i < length; i++) {
    if (!open_page(heap, start + i, USE_RUN, 1)) {
      close_run(heap, start, i);
      return false;
    }
  }
  __kmpc_impl_atomic_store(&page_at(heap, start)->run_length, length, SCOPE_DEVICE);
  __kmpc_impl_acquire(SCOPE_DEVICE);
  return true;
}

// The first of `length` free pages in a row, from `start` on; `page_count` if there are none.
static uint32_t find_run(struct heap heap, uint32_t start, uint32_t length, bool exact) {
  uint32_t end = start;
  while (start + length <= heap.page_count) {
    uint64_t free = listed_pages(heap, end / HEAP_GROUP_PAGES, USE_FREE, exact);
    do {
      uint64_t ahead = free >> end % HEAP_GROUP_PAGES;
      if (ahead & 1)
        end += first_bit(~ahead);
      else
        start = end += MIN(first_bit(ahead), HEAP_GROUP_PAGES - end % HEAP_GROUP_PAGES);
      if (end - start >= length)
        return start;
    } while (end % HEAP_GROUP_PAGES);
  }
  return heap.page_count;
}

static void *allocate_run(struct heap heap, uint32_t length) {
  for (uint32_t round = 0; round < 2; round++) {
    bool exact = round == 1;
    // Those who lose a run to another go on at different places, and leave it to the winner.
    uint32_t skip = exact ? 1 : length * (1 + (pick_for_wave(64) + lane_id()) % 64);
    for (uint32_t start = 0; (start = find_run(heap, start, length, exact)) < heap.page_count;) {
      if (open_run(heap, start, length))
        return page_memory(heap, start);
      start = MIN(start + skip, heap.page_count);
    }
  }
  return NULL;
}

// From a pointer to its block

struct place {
  uint32_t page;
  uint32_t use; // USE_FREE if no block can start here
  uint32_t block;
};

// Unless it `is_start`, the pointer may be anywhere in a block, or in the first page of a run.
INLINE struct place locate(struct heap heap, const void *pointer, bool is_start) {
  uintptr_t offset = (uintptr_t)pointer - (uintptr_t)heap.memory;
  if (offset >> heap.page_shift >= heap.page_count)
    return (struct place){.use = USE_FREE};
  uint32_t page = (uint32_t)(offset >> heap.page_shift);
  uint32_t in_page = (uint32_t)offset & (page_size(heap) - 1);
  uint32_t use = use_of(load_state(heap, page));
  uint32_t block = use == USE_RUN ? 0 : blocks_in(in_page, use);
  bool fits = !is_start || block * size_of_class(use) == in_page;
  return (struct place){page, fits ? use : USE_FREE, block};
}

static bool free_block(struct heap heap, struct place place) {
  GLOBAL uint64_t *word = &page_at(heap, place.page)->blocks[place.block / 64];
  if (!(__kmpc_impl_atomic_and(word, ~bit(place.block % 64), SCOPE_DEVICE) & bit(place.block % 64)))
    return false;
  lanemask peers = peers_with(place.page);
  __kmpc_impl_sync_lanes(peers);
  if (is_leader(peers)) {
    __kmpc_impl_release(SCOPE_DEVICE); // the bits are clear before the count says so
    put_back(heap, place.page, bit_count(peers));
  }
  return true;
}

static bool free_run(struct heap heap, uint32_t start) {
  uint64_t length = __kmpc_impl_atomic_exchange(&page_at(heap, start)->run_length, 0, SCOPE_DEVICE);
  __kmpc_impl_release(SCOPE_DEVICE); // the next owner's length comes after this 0
  close_run(heap, start, (uint32_t)length);
  return length > 0;
}

INLINE bool free_place(struct heap heap, struct place place) {
  if (place.use == USE_FREE)
    return false;
  __kmpc_impl_release(SCOPE_DEVICE); // this owner's accesses come before the next one's
  return place.use == USE_RUN ? free_run(heap, place.page) : free_block(heap, place);
}

DEVICE_INLINE void *__ompwave_take_block(struct heap heap, size_t size) {
  if (size <= page_size(heap) / 2)
    return allocate_block(heap, class_of_size((uint32_t)size));
  size_t length = ((size - 1) >> heap.page_shift) + 1;
  return length <= heap.page_count ? allocate_run(heap, (uint32_t)length) : NULL;
}

DEVICE_INLINE bool __ompwave_return_block(struct heap heap, void *start) {
  return free_place(heap, locate(heap, start, true));
}

DEVICE_INLINE void __ompwave_return_block_around(struct heap heap, void *inner) {
  free_place(heap, locate(heap, inner, false));
}

DEVICE_INLINE size_t __ompwave_room_in_block(struct heap heap, const void *start) {
  struct place place = locate(heap, start, true);
  if (place.use == USE_FREE)
    return 0;
  GLOBAL struct heap_page *page = page_at(heap, place.page);
  if (place.use == USE_RUN)
    return __kmpc_impl_atomic_load(&page->run_length, SCOPE_DEVICE) << heap.page_shift;
  uint64_t word = __kmpc_impl_atomic_load(&page->blocks[place.block / 64], SCOPE_DEVICE);
  return word & bit(place.block % 64) ? size_of_class(place.use) : 0;
}
