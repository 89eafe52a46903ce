// The one layer from OpenMP's threads and teams to lanes, waves and blocks. Nothing else reads a
// hardware thread id.
#ifndef OMPWAVE_THREADS_H
#define OMPWAVE_THREADS_H

#include "target_impl.h"

// Unique in the block, below MAX_THREADS_PER_TEAM, and fixed for the whole kernel.
INLINE uint32_t thread_slot(void) { return __kmpc_impl_thread_id(0); }
INLINE uint32_t wave_id(void) { return __kmpc_impl_thread_id(0) / WARPSIZE; }
INLINE uint32_t lane_id(void) { return __kmpc_impl_lane_id(); }

INLINE uint32_t team_id(void) { return __kmpc_impl_block_id(0); }
INLINE uint32_t team_count(void) { return __kmpc_impl_block_count(0); }

// Whether this is the one thread that runs the sequential part of a generic-mode kernel.
DEVICE bool __ompwave_is_main_thread(void);
// As omp_get_thread_num and omp_get_num_threads.
DEVICE uint32_t __ompwave_thread_num(void);
DEVICE uint32_t __ompwave_team_size(void);

// OpenMPOpt may turn a kernel's sequential part into code that every thread runs, with each store
// left to thread 0. That is wrong for code that depends on which lane or thread runs it. It gives
// up on a kernel whose sequential part reaches this.
INLINE void forbid_spmd_conversion(void) { (void)__kmpc_warp_active_thread_mask(); }

// The body of every loop in which a thread waits for another of its team. A kernel that reaches it
// runs one thread on each wave, where lanes cannot wait for each other.
DEVICE void __ompwave_wait_for_thread(void);

#endif
