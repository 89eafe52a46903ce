// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The lanes that share the inner loops of one iteration of a flat loop: a power of two within a
// wave, or the whole block. All of a group make each call together. See
// passes/lower/lane_groups.cpp.
#include "workarounds/inlining.h"
#include "worksharing/typed_values.h"

INLINE bool is_block(uint32_t lanes) { return lanes > WARPSIZE || (lanes & (lanes - 1)); }

EXTERN_INLINE uint32_t __ompwave_rank_in_group(uint32_t lanes) {
  return is_block(lanes) ? thread_slot() : thread_slot() & (lanes - 1);
}

INLINE __kmpc_impl_lanemask_t lanes_of_group(uint32_t lanes) {
  return bits_below(lanes) << (lane_id() & -lanes);
}

EXTERN_INLINE void __ompwave_synchronise_group(uint32_t lanes, int32_t may_be_block) {
  if (may_be_block && is_block(lanes))
    __kmpc_impl_aligned_barrier();
  else
    __kmpc_impl_sync_lanes(lanes_of_group(lanes));
}

// For the lanes that have an iteration in this round. `others` is how many follow the first lane's.
EXTERN_INLINE void __ompwave_synchronise_round(uint32_t lanes, uint64_t others) {
  uint32_t count = others < lanes ? (uint32_t)others + 1 : lanes;
  __kmpc_impl_sync_lanes(bits_below(count) << (lane_id() & -lanes));
}

// All lanes get the same bits.
EXTERN_INLINE void __ompwave_reduce_in_lanes(word *own, word *other, uint32_t words,
                                             combiner *combine, uint32_t lanes) {
  __kmpc_impl_lanemask_t group = lanes_of_group(lanes);
  // What the higher lanes make of junk goes nowhere, and these operators do not trap.
#pragma nounroll
  for (uint32_t distance = lanes / 2; distance; distance /= 2) {
#pragma unroll
    for (uint32_t i = 0; i < words; i++)
      other[i] = __kmpc_impl_shuffle_down(group, own[i], distance);
    combine(own, other);
  }
#pragma unroll
  for (uint32_t i = 0; i < words; i++)
    own[i] = __kmpc_impl_shuffle(group, own[i], lane_id() & -lanes);
}

EXTERN_INLINE void __ompwave_reduce_in_group(word *own, word *other, uint32_t words,
                                             combiner *combine, uint32_t lanes, LDS word *posted) {
  if (!is_block(lanes)) {
    __ompwave_reduce_in_lanes(own, other, words, combine, lanes);
    return;
  }
  struct values values = {own, other, words, combine};
  uint32_t waves = combine_each_wave(values, __kmpc_impl_all_lanes, lanes, 1);
  __kmpc_impl_aligned_barrier(); // the previous reduction has been read
  post(values, posted);
  __kmpc_impl_aligned_barrier();
  combine_posted(values, posted, waves);
}

INLINE uint64_t magnitude(int64_t value) { return value < 0 ? -(uint64_t)value : (uint64_t)value; }

// Whether two accesses, each of `size` bytes at `first + k * step`, can meet in different
// iterations.
EXTERN_INLINE int32_t __ompwave_may_overlap(uint64_t last, uint64_t first, int64_t step,
                                            uint64_t size, uint64_t other_first, int64_t other_step,
                                            uint64_t other_size) {
  uint64_t reach = last * magnitude(step), other_reach = last * magnitude(other_step);
  uint64_t low = step < 0 ? first - reach : first;
  uint64_t other_low = other_step < 0 ? other_first - other_reach : other_first;
  bool are_apart = other_low - low >= reach + size && low - other_low >= other_reach + other_size;
  bool are_interleaved =
      step == other_step &&
      magnitude((int64_t)(first - other_first)) + __builtin_elementwise_max(size, other_size) <=
          magnitude(step);
  return !are_apart && !are_interleaved;
}
