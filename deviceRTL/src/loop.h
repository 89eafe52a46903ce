// What the loop schedules have in common, and how `distribute parallel for` reaches its region.
#ifndef OMPWAVE_LOOP_H
#define OMPWAVE_LOOP_H

#include "target_impl.h"

// The schedules as clang numbers them.
enum {
  SCHEDULE_STATIC_CHUNKED = 33,
  SCHEDULE_STATIC = 34,
  SCHEDULE_DYNAMIC = 35,
  SCHEDULE_GUIDED = 36,
  SCHEDULE_RUNTIME = 37,
  SCHEDULE_AUTO = 38,
  SCHEDULE_ORDERED = 32, // added to any of the above
  SCHEDULE_DISTRIBUTE = 92,
  SCHEDULE_KIND_MASK = 0xff, // the rest are modifiers; every schedule here is monotonic
};

// omp_sched_t
enum { OMP_SCHED_STATIC = 1, OMP_SCHED_DYNAMIC, OMP_SCHED_GUIDED, OMP_SCHED_AUTO };
#define OMP_SCHED_MONOTONIC 0x80000000U
EXTERN void omp_get_schedule(uint32_t *kind, int *chunk);

// Iterations `first` to `last`. A count could overflow where this does not.
struct range {
  uint64_t first, last;
};

INLINE uint64_t saturating_product(uint64_t a, uint64_t b) {
  uint64_t product;
  return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

// Part `index` of the `count` parts of `all`, which differ in size by at most one. False if it is
// empty.
INLINE bool even_part(struct range all, uint32_t index, uint32_t count, struct range *part) {
  uint64_t span = all.last - all.first;
  uint64_t size = span / count;
  uint32_t longer = (uint32_t)(span % count) + 1;
  part->first = all.first + index * size + MIN(index, longer);
  part->last = part->first + size - (index >= longer);
  return index <= span;
}

// Chunk `index` of `all`. False if there is no such chunk.
INLINE bool nth_chunk(struct range all, uint64_t index, uint64_t size, struct range *chunk) {
  uint64_t offset = saturating_product(index, size);
  chunk->first = all.first + offset;
  chunk->last = chunk->first + MIN(size - 1, all.last - chunk->first);
  return offset <= all.last - all.first;
}

// A team's share of `distribute parallel for` in a kernel that clang made SPMD.
struct chunks {
  uint64_t size; // 0 if the kernel has no such loop
  struct range left;
  bool are_none;
  bool are_ordered; // each ends before the next begins
};

DEVICE void __ompwave_reset_distribute(void);

// The first two of the region's `arguments` are the bounds of the chunk to run.
// __ompwave_next_chunk sets them, and tells whether that chunk is the team's final one.
DEVICE struct chunks __ompwave_take_chunks(void **arguments);
DEVICE bool __ompwave_next_chunk(struct chunks *chunks, void **arguments);
DEVICE void __ompwave_end_chunks(const struct chunks *chunks, bool ran_last);

// A worksharing loop tells whether the calling thread ran its last iteration.
DEVICE void __ompwave_note_last_iteration(bool is_last);

#endif
