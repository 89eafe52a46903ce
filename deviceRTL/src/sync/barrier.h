// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Barriers for teams of any size, and the cancellation that can cut one short.
#ifndef OMPWAVE_BARRIER_H
#define OMPWAVE_BARRIER_H

#include "core/environment.h"
#include "core/team.h"

extern DEVICE uint32_t __ompwave_cancel_marker;

INLINE bool may_cancel(void) {
  return MAY_BE_SET(__ompwave_cancel_marker) && __ompwave_device_info.cancellation;
}

// Call it while no thread is in a region.
DEVICE void __ompwave_reset_barrier(void);

DEVICE void __ompwave_counting_barrier(uint32_t size);

// The hardware's barrier takes in the whole block, and cannot be left by way of cancellation.
INLINE bool uses_hardware_barrier(uint32_t slots) { return slots == ALL_SLOTS && !may_cancel(); }

INLINE void team_barrier(uint32_t slots) {
  if (uses_hardware_barrier(slots))
    __kmpc_impl_aligned_barrier();
  else if (slots != 1)
    __ompwave_counting_barrier(count_slots(slots));
}

#endif
