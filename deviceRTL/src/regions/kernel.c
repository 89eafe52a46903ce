// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The start and end of a kernel, and the workers of generic mode.
#include "memory/data_sharing.h"
#include "regions/parallel.h"
#include "sync/barrier.h"
#include "sync/lock.h"
#include "tasks/scheduler.h"
#include "workarounds/inlining.h"
#include "workarounds/kept_lds.h"
#include "workarounds/spmd_conversion.h"
#include "worksharing/dispatch.h"
#include "worksharing/static_loop.h"

// What __kmpc_target_init returns, if not a worker's slot. OpenMPOpt's state machine lets a thread
// leave whose number is beyond the block.
enum { RUN_USER_CODE = -1, LEAVE = INT32_MAX };

// Serves where OpenMPOpt has not built a state machine of its own, which has the same steps.
static void run_worker(int32_t slot) {
  for (;;) {
    __kmpc_barrier_simple_generic(NULL, slot);
    void *wrapper;
    bool takes_part = __kmpc_kernel_parallel(&wrapper);
    if (!wrapper)
      return;
    if (takes_part) {
      ((void (*)(uint16_t, int32_t))wrapper)(0, slot);
      __kmpc_kernel_end_parallel();
    }
    __kmpc_barrier_simple_generic(NULL, slot);
  }
}

// Every thread stores the same values, so that each store comes before the loads that it feeds.
INLINE void reset_block(const struct kernel_environment *kernel,
                        struct launch_environment *launch) {
  __ompwave_exec_mode = kernel->exec_mode;
  __ompwave_may_nest = kernel->may_use_nested_parallelism;
  __ompwave_largest_block = kernel->max_threads > 0 ? kernel->max_threads : MAX_THREADS_PER_TEAM;
  __ompwave_launch = launch;
  __ompwave_parallel_level = 0;
  __ompwave_is_one_region = kernel->exec_mode == EXEC_MODE_SPMD && kernel->max_threads != 1;
  __ompwave_outermost_slots = kernel->exec_mode == EXEC_MODE_SPMD ? ALL_SLOTS : 1;
  __ompwave_reset_tasks();
  __ompwave_reset_barrier();
  __ompwave_reset_criticals();
  __ompwave_reset_distribute();
  __ompwave_reset_dispatch();
  __ompwave_reset_team_memory();
  __kmpc_impl_lds_barrier();
}

EXTERN_INLINE int32_t __kmpc_target_init(const struct kernel_environment *kernel,
                                         struct launch_environment *launch) {
  keep_lds();
  reset_block(kernel, launch);
  if (!has_slot())
    return LEAVE;
  if (kernel->exec_mode & EXEC_MODE_SPMD)
    return RUN_USER_CODE;
  keep_for_openmp_opt();
  if (thread_slot() == main_slot())
    return RUN_USER_CODE;
  if (thread_slot() >= worker_count())
    return LEAVE;
  if (kernel->use_generic_state_machine)
    run_worker((int32_t)thread_slot());
  return (int32_t)thread_slot();
}

EXTERN_INLINE void __kmpc_target_deinit(void) {
  finish_tasks();
  if (!is_spmd())
    __ompwave_dismiss_workers();
}
