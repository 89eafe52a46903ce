// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Flat loops, which the passes spread over the whole grid. Iteration n goes to the n-th group of
// `lanes` slots, counted through the first `size` slots of each team, and so on round.
#include "core/threads.h"
#include "workarounds/inlining.h"

// A group is a power of two within a wave, or the whole team.
INLINE uint32_t in_groups(uint32_t slots, uint32_t size, uint32_t lanes) {
  return lanes > 1 && lanes == size ? slots == size : slots >> __builtin_ctz(lanes);
}

EXTERN_INLINE uint32_t __ompwave_thread_slot(void) { return thread_slot(); }

// A dispatch counts its lanes in 32 bits. Slots that fill no group get an index beyond any loop.
EXTERN_INLINE uint64_t __ompwave_first_iteration(uint32_t size, uint32_t lanes) {
  uint32_t groups = in_groups(size, size, lanes), group = in_groups(thread_slot(), size, lanes);
  return lanes == 1 || group < groups ? team_id() * groups + group : UINT64_MAX;
}

EXTERN_INLINE uint32_t __ompwave_iteration_stride(uint32_t size, uint32_t lanes) {
  return team_count() * in_groups(size, size, lanes);
}
