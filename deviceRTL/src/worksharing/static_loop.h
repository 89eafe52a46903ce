// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How the chunks of `distribute parallel for` reach its region.
#ifndef OMPWAVE_STATIC_LOOP_H
#define OMPWAVE_STATIC_LOOP_H

#include "worksharing/schedule.h"

// What a thread keeps from one chunk of `distribute parallel for` to the next.
enum { RUNNING_TOTAL_WORDS = 64 };
struct chunk_frame {
  // clang reduces after every chunk. Nothing can read the result before the team's final chunk, so
  // until then each thread only adds to a total of its own. The words are apart from the rest, so
  // that the optimiser can keep them in registers.
  PRIVATE uint32_t *total;
  uint32_t total_cursor;
  bool has_total;
  bool is_final; // the chunk that is running; any other region counts as a final chunk
  bool ran_last; // this thread ran the last iteration of that chunk
};

// Valid in the outermost region if __ompwave_is_one_region. Each thread has the frame on its own
// stack, and all at the same address. OpenMPOpt forwards that to the loads only if it is stored
// without a cast.
extern DEVICE PRIVATE struct chunk_frame *LDS __ompwave_chunk_frame;

// A team's share of `distribute parallel for` in a kernel that clang made SPMD.
struct chunks {
  uint64_t size; // 0 if the kernel has no such loop
  struct range left;
  bool are_none;
  bool are_ordered; // each ends before the next begins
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
