// What parallel regions and teams reductions need of the reduction inside a team.
#ifndef OMPWAVE_REDUCTION_H
#define OMPWAVE_REDUCTION_H

#include "target_impl.h"

// clang reduces after every chunk of `distribute parallel for`. Nothing can read the result before
// the team's final chunk, so until then each thread only adds to a total of its own.
enum { RUNNING_TOTAL_WORDS = 64 };
struct running_total {
  uint32_t *words; // apart from the rest, so that the optimiser can keep them in registers
  uint32_t cursor;
  bool is_started;
  bool is_final; // the chunk that is running
};

DEVICE void __ompwave_reset_reductions(void);

// Every thread passes a total on its stack, at the same address.
DEVICE void __ompwave_keep_total_in(struct running_total *total);

// The size of the latest reduction in an outermost region, or 0.
extern DEVICE LDS uint32_t __ompwave_reduced_size;

// Combines the lists of the first `count` slots into that of slot 0, always in the same order.
// Every thread of the outermost team calls it, or with `whole_block` every thread of the block.
DEVICE void __ompwave_combine_slots(void **list, shuffle_function *shuffle, uint32_t count,
                                    bool whole_block);

#endif
