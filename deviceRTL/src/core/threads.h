// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The one layer from OpenMP's threads and teams to lanes, waves and blocks. Nothing else reads a
// hardware thread id.
//
// A block has slots, and a slot runs one OpenMP thread at a time. Each lane is a slot, except in a
// kernel with one thread on each wave: there the first lane of each wave is, and the others end at
// once. Thread n of an active region runs in slot n.
#ifndef OMPWAVE_THREADS_H
#define OMPWAVE_THREADS_H

#include "workarounds/markers.h"

extern DEVICE uint32_t __ompwave_waiting_marker;

// LLVM's host does not look into kernels, so there every kernel of a program that may wait is taken
// to wait. At -O0 that would be every kernel of every program, so there none is.
INLINE bool thread_per_wave(void) {
  if (LANES_ADVANCE_INDEPENDENTLY || !MAY_BE_SET(__ompwave_waiting_marker))
    return false;
  return is_unoptimised() ? __kmpc_impl_thread_mapping() == THREAD_MAPPING_WAVES
                          : __kmpc_impl_thread_mapping() != THREAD_MAPPING_LANES;
}

INLINE uint32_t wave_id(void) { return __kmpc_impl_thread_id(0) / WARPSIZE; }
INLINE uint32_t wave_count(void) { return (__kmpc_impl_block_size(0) + WARPSIZE - 1) / WARPSIZE; }
INLINE uint32_t lane_id(void) { return __kmpc_impl_lane_id(); }
INLINE uint32_t slots_in_wave(void) { return thread_per_wave() ? 1 : WARPSIZE; }
INLINE uint32_t slot_of_lane(uint32_t lane) { return thread_per_wave() ? lane / WARPSIZE : lane; }

INLINE bool has_slot(void) { return !thread_per_wave() || lane_id() == 0; }
// Below MAX_THREADS_PER_TEAM, and fixed for the whole kernel.
INLINE uint32_t thread_slot(void) { return slot_of_lane(__kmpc_impl_thread_id(0)); }
INLINE uint32_t slot_count(void) { return slot_of_lane(__kmpc_impl_block_size(0) - 1) + 1; }

// In generic mode, OpenMPOpt's state machine fixes these: the main thread is the first of the last
// wave, and the workers are the block less one whole wave.
INLINE uint32_t main_slot(void) { return (slot_count() - 1) & -slots_in_wave(); }
INLINE uint32_t worker_count(void) { return slot_count() - MIN(slot_count(), slots_in_wave()); }

INLINE uint32_t team_id(void) { return __kmpc_impl_block_id(0); }
INLINE uint32_t team_count(void) { return __kmpc_impl_block_count(0); }

#endif
