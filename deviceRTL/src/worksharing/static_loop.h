// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How the chunks of `distribute parallel for` reach its region.
#ifndef OMPWAVE_STATIC_LOOP_H
#define OMPWAVE_STATIC_LOOP_H

#include "worksharing/schedule.h"

// Whether this thread ran the last iteration of its latest chunk. Valid in the outermost region if
// __ompwave_is_one_region. Each thread has the flag on its own stack, and all at the same address.
// OpenMPOpt forwards that to the loads only if it is stored without a cast.
extern DEVICE PRIVATE bool *LDS __ompwave_ran_last;

// A team's share of `distribute parallel for` in a kernel that clang made SPMD.
struct chunks {
  uint64_t size; // 0 if the kernel has no such loop
  struct range left;
  bool are_none;
};

DEVICE void __ompwave_reset_distribute(void);

// The first two of the region's `arguments` are the bounds of the chunk to run.
// __ompwave_next_chunk sets them, and tells whether that chunk is the team's final one.
DEVICE struct chunks __ompwave_take_chunks(void **arguments);
DEVICE bool __ompwave_next_chunk(struct chunks *chunks, void **arguments);
DEVICE void __ompwave_end_chunks(const struct chunks *chunks, bool ran_last);

// A worksharing loop tells whether the calling thread ran its last iteration.
DEVICE void __ompwave_note_last_iteration(bool is_last);

#endif
