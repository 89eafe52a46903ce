// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Fault: the back end sees that a team's chunks are evenly spaced, and steps a pointer for each
// array through them, in twice the registers.
// Compilers: clang 19 and 22.
// Test: test/counts/gfx90a.test
#ifndef OMPWAVE_LOOP_STEPPING_H
#define OMPWAVE_LOOP_STEPPING_H

#include "target_impl.h"

// The mask changes no index that a loop can reach.
INLINE uint64_t hide_even_spacing(uint64_t index) { return index & INT64_MAX; }

#endif
