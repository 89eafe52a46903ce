// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How teams meet at the end of a reduction.
//
// Each team leaves its values in a record of the launch's buffer and counts itself in. The team
// that comes last combines the records, in an order that depends on the grid alone, and sets the
// counter back to zero. No team waits for another unless there are more teams than records.
#ifndef OMPWAVE_TEAM_RECORDS_H
#define OMPWAVE_TEAM_RECORDS_H

#include "core/environment.h"
#include "core/stop.h"
#include "core/threads.h"

INLINE uint32_t *team_counter(struct launch_environment *launch) {
  return &launch->reduction_counters[0];
}

// `promised` is what the kernel's environment asks of any host.
INLINE uint32_t record_count(uint32_t promised) {
  return __ompwave_device_info.full_launch_environment ? UINT32_MAX : promised;
}

// True for the last of `expected` callers, which then sees what all of them wrote before.
INLINE bool count_in(uint32_t *counter, uint32_t expected) {
  __kmpc_impl_release(SCOPE_DEVICE); // the record comes before the count
  uint32_t earlier = __kmpc_impl_atomic_add(counter, 1, SCOPE_DEVICE);
  ASSERT(earlier < expected); // the previous launch left it zero
  if (earlier != expected - 1)
    return false;
  __kmpc_impl_atomic_store(counter, 0, SCOPE_DEVICE);
  __kmpc_impl_acquire(SCOPE_DEVICE); // the count comes before the records
  return true;
}

// Teams that share a record use it in rounds. GPUs start teams in order, so those of an earlier
// round are running or done.
INLINE uint32_t wait_for_shared_record(struct launch_environment *launch, uint32_t count) {
  uint32_t record = team_id() % count;
  while (__kmpc_impl_atomic_load(team_counter(launch), SCOPE_DEVICE) < team_id() - record)
    __kmpc_impl_pause();
  __kmpc_impl_acquire(SCOPE_DEVICE);
  return record;
}

#endif
