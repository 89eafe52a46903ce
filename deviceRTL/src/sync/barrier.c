// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Barriers, flush and cancellation.
#include "sync/barrier.h"

#include "core/peers.h"
#include "core/stop.h"
#include "tasks/scheduler.h"
#include "tasks/taskgroup.h"
#include "workarounds/inlining.h"
#include "workarounds/lds_access.h"

DEVICE uint32_t __ompwave_cancel_marker;

// The kinds of construct, as clang numbers them.
enum { CANCEL_PARALLEL = 1, CANCEL_LOOP, CANCEL_SECTIONS, CANCEL_TASKGROUP };

struct barrier {
  uint32_t arrived, generation;
  uint32_t cancelled; // a bit for each kind of construct
};
static SHARED struct barrier team;

DEVICE_INLINE void __ompwave_reset_barrier(void) {
  team.arrived = 0;
  team.generation = 0;
  team.cancelled = 0;
}

INLINE bool is_cancelled(LDS struct barrier *barrier, int32_t construct) {
  return may_cancel() && load_from_other_thread(&barrier->cancelled) & 1U << construct;
}

// It counts threads, not waves, because the lanes of a wave need not arrive together on every GPU.
// clang does not check for cancellation after a barrier, so those of a cancelled region are open.
// It is not inlined, since OpenMPOpt's time grows with the square of a kernel's accesses to LDS.
DEVICE NOINLINE void __ompwave_count_and_wait(LDS struct barrier *barrier, uint32_t size) {
  ASSERT(thread_slot() < size);
  lanemask lanes = __kmpc_impl_active_lanes();
  uint32_t generation = __kmpc_impl_atomic_load(&barrier->generation, SCOPE_TEAM);
  __kmpc_impl_release(SCOPE_TEAM);
  __kmpc_impl_sync_lanes(lanes);
  uint32_t count = bit_count(lanes);
  if (is_leader(lanes) &&
      __kmpc_impl_atomic_add(&barrier->arrived, count, SCOPE_TEAM) + count == size) {
    __kmpc_impl_atomic_store(&barrier->arrived, 0, SCOPE_TEAM);
    if (may_cancel()) // a worksharing construct ends here
      __kmpc_impl_atomic_and(&barrier->cancelled, 1U << CANCEL_PARALLEL, SCOPE_TEAM);
    __kmpc_impl_fence(SCOPE_TEAM); // passes on the releases of those that came earlier
    __kmpc_impl_atomic_add(&barrier->generation, 1, SCOPE_TEAM);
  }
  __kmpc_impl_sync_lanes(lanes);
  while (__kmpc_impl_atomic_load(&barrier->generation, SCOPE_TEAM) == generation &&
         !is_cancelled(barrier, CANCEL_PARALLEL))
    __kmpc_impl_pause();
  __kmpc_impl_acquire(SCOPE_TEAM);
}

// Naming the variable only here keeps it from the fault of workarounds/indirect_lds.h.
DEVICE_INLINE void __ompwave_counting_barrier(uint32_t size) {
  __ompwave_count_and_wait(&team, size);
}

EXTERN void __kmpc_barrier(const struct ident *loc, int32_t gtid) {
  finish_tasks();
  team_barrier(current_team().slots);
}

EXTERN_OPAQUE void __kmpc_barrier_simple_generic(const struct ident *loc, int32_t gtid) {
  __kmpc_impl_barrier();
}

// A lane that polls a plain variable behind a flush would never give way to the others of its wave.
EXTERN void __kmpc_flush(const struct ident *loc) {
  __kmpc_impl_fence(SCOPE_DEVICE);
  if (LANES_ADVANCE_INDEPENDENTLY)
    __kmpc_impl_pause();
}

// The one thread of a team has nobody to tell.
EXTERN int32_t __kmpc_cancel(const struct ident *loc, int32_t gtid, int32_t construct) {
  if (!__ompwave_device_info.cancellation)
    return false;
  __ompwave_cancel_marker = 1;
  if (construct == CANCEL_TASKGROUP)
    __ompwave_cancel_taskgroup();
  else if (current_team().slots != 1)
    __kmpc_impl_atomic_or(&team.cancelled, 1U << construct, SCOPE_TEAM);
  return true;
}

EXTERN int32_t __kmpc_cancellationpoint(const struct ident *loc, int32_t gtid, int32_t construct) {
  bool shares_region = current_team().slots != 1;
  if (construct == CANCEL_TASKGROUP)
    return __ompwave_taskgroup_is_cancelled() ||
           (shares_region && is_cancelled(&team, CANCEL_PARALLEL));
  return shares_region && is_cancelled(&team, construct);
}

EXTERN int32_t __kmpc_cancel_barrier(const struct ident *loc, int32_t gtid) {
  __kmpc_barrier(loc, gtid);
  return __kmpc_cancellationpoint(loc, gtid, CANCEL_PARALLEL);
}
