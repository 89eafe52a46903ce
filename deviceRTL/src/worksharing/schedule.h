// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the loop schedules have in common.
#ifndef OMPWAVE_SCHEDULE_H
#define OMPWAVE_SCHEDULE_H

#include "core/stop.h"
#include "target_impl.h"

// The schedules as clang numbers them.
enum {
  SCHEDULE_STATIC_CHUNKED = 33,
  SCHEDULE_STATIC = 34,
  SCHEDULE_DYNAMIC = 35,
  SCHEDULE_GUIDED = 36,
  SCHEDULE_RUNTIME = 37,
  SCHEDULE_AUTO = 38,
  SCHEDULE_ORDERED = 32,         // added to any of the above
  SCHEDULE_STATIC_FOR_SIMD = 45, // chunked
  SCHEDULE_DISTRIBUTE_CHUNKED = 91,
  SCHEDULE_DISTRIBUTE = 92,
  SCHEDULE_ACROSS_GRID = 93, // chunks go round the threads of all teams
  SCHEDULE_KIND_MASK = 0xff, // the rest are modifiers; every schedule here is monotonic
};

// A schedule is a constant of the program's, so that this leaves no code.
INLINE void require_known_schedule(int32_t kind, bool is_known) {
  if (is_known)
    return;
  char message[] = "this ompwave does not know the compiler's loop schedule 000";
  for (char *digit = &message[sizeof message - 2]; kind; kind /= 10)
    *digit-- = (char)('0' + kind % 10);
  __ompwave_stop(message);
}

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

#endif
