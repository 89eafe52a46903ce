// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Flat loops, which the passes spread over the whole grid. Iteration n goes to the n-th group of
// `lanes` slots, counted through the first `size` slots of each team, and so on round.
#include "core/bits.h"
#include "core/threads.h"
#include "workarounds/inlining.h"

// A group is a power of two within a wave, or the whole team.
INLINE uint32_t in_groups(uint32_t slots, uint32_t size, uint32_t lanes) {
  return lanes > 1 && lanes == size ? slots == size : slots >> __builtin_ctz(lanes);
}

// The lanes for each of the iterations from 0 to `last`, whose inner loops are `length` long. That
// is 0 if it varies, and 1 if there are none.
EXTERN_INLINE uint32_t __ompwave_group_lanes(uint32_t size, uint64_t last, uint64_t length,
                                             int32_t may_be_team) {
  enum { LENGTH_IF_UNKNOWN = 32, ROUNDS = 4, LONG_FOR_A_TEAM = 4 };
  if (length == 1 || thread_per_wave())
    return 1;
  // With few iterations, lanes would else be idle.
  uint64_t spare = (uint64_t)team_count() * size >> (last ? 64 - __builtin_clzl(last) : 0);
  if (may_be_team &&
      (length ? length >= (uint64_t)size * (spare >= size ? 1 : LONG_FOR_A_TEAM) : spare >= size))
    return size;
  uint64_t work = length ? length : LENGTH_IF_UNKNOWN;
  uint64_t wanted = __builtin_elementwise_max(work / ROUNDS, length ? MIN(spare, length) : spare);
  return 1U << last_bit(MIN(wanted, (uint64_t)MIN(size, (uint32_t)WARPSIZE)) | 1);
}

EXTERN_INLINE uint32_t __ompwave_thread_slot(void) { return thread_slot(); }

EXTERN_INLINE int32_t __ompwave_flat_is_first_thread(void) {
  return (team_id() | thread_slot()) == 0;
}

// A dispatch counts its lanes in 32 bits. Slots that fill no group get an index beyond any loop.
EXTERN_INLINE uint64_t __ompwave_first_iteration(uint32_t size, uint32_t lanes) {
  uint32_t groups = in_groups(size, size, lanes), group = in_groups(thread_slot(), size, lanes);
  return lanes == 1 || group < groups ? team_id() * groups + group : UINT64_MAX;
}

EXTERN_INLINE uint32_t __ompwave_iteration_stride(uint32_t size, uint32_t lanes) {
  return team_count() * in_groups(size, size, lanes);
}
