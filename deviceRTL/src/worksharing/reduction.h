// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What a teams reduction needs of the reduction inside a team.
#ifndef OMPWAVE_REDUCTION_H
#define OMPWAVE_REDUCTION_H

#include "target_impl.h"

// Combines the lists of the first `count` slots into that of slot 0, always in the same order.
// Every thread of the outermost team calls it, or with `among_block` every thread of the block.
DEVICE void __ompwave_combine_slots(void **list, shuffle_function *shuffle, uint32_t count,
                                    bool among_block);

#endif
