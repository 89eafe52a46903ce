// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Combines blocks of words across lanes and waves. The order depends on their number alone.
#ifndef OMPWAVE_TYPED_VALUES_H
#define OMPWAVE_TYPED_VALUES_H

#include "core/bits.h"
#include "core/threads.h"

typedef uint32_t __attribute__((may_alias)) word;
typedef void combiner(word *into, const word *from);

struct values {
  word *own, *other; // on the stack
  uint32_t words;    // a constant, once inlined
  combiner *combine;
};

INLINE void copy_words(void *to, const void *from, uint32_t words) {
  __builtin_memcpy(__builtin_assume_aligned(to, sizeof(word)),
                   __builtin_assume_aligned(from, sizeof(word)), words * sizeof(word));
}

INLINE void combine_from(struct values values, const word *from) {
  copy_words(values.other, from, values.words);
  values.combine(values.own, values.other);
}

// Combines every `spacing`-th of the first `count` ranks into rank 0. They are neighbours in
// `lanes`, and all those lanes pass the same `bound`, which is no less than `count`. An operator
// may trap on junk, so it sees no other values.
INLINE void combine_lanes(struct values values, __kmpc_impl_lanemask_t lanes, uint32_t rank,
                          int32_t count, uint32_t bound, uint32_t spacing) {
#pragma nounroll
  for (uint32_t distance = bound > 1 ? 1U << last_bit(bound - 1) : 0; distance >= spacing;
       distance /= 2) {
#pragma unroll
    for (uint32_t i = 0; i < values.words; i++)
      values.other[i] = __kmpc_impl_shuffle_down(lanes, values.own[i], distance);
    if ((int32_t)rank < MIN((int32_t)distance, count - (int32_t)distance))
      values.combine(values.own, values.other);
  }
}

// Each wave combines its share of the first `count` slots. Gives the number of waves that had one.
INLINE uint32_t combine_each_wave(struct values values, __kmpc_impl_lanemask_t lanes,
                                  uint32_t count, uint32_t spacing) {
  if (thread_per_wave())
    return count;
  combine_lanes(values, lanes, lane_id(), (int32_t)(count - wave_id() * WARPSIZE),
                MIN(count, (uint32_t)WARPSIZE), spacing);
  return (count + WARPSIZE - 1) / WARPSIZE;
}

// `posted` has room for the words of each wave.
INLINE void post(struct values values, LDS word *posted) {
  if (lane_id() == 0)
    copy_words((word *)posted + wave_id() * values.words, values.own, values.words);
}

INLINE void combine_posted(struct values values, LDS word *posted, uint32_t waves) {
  copy_words(values.own, (word *)posted, values.words);
#pragma nounroll
  for (uint32_t wave = 1; wave < waves; wave++)
    combine_from(values, (word *)posted + wave * values.words);
}

#endif
