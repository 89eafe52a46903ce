// What the rest of the library needs of parallel regions.
#ifndef OMPWAVE_PARALLEL_H
#define OMPWAVE_PARALLEL_H

#include "target_impl.h"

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

// The main thread of a generic-mode kernel calls it last.
DEVICE void __ompwave_dismiss_workers(void);

#endif
