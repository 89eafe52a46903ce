// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Fault: OpenMPOpt deletes an acquire fence right behind an aligned barrier. From gfx10 on, the
// waves of a block may have different caches and need that fence.
// Compilers: clang 19 and 22.
// Test: test/device/fence-after-barrier.c
#ifndef OMPWAVE_FENCE_AFTER_BARRIER_H
#define OMPWAVE_FENCE_AFTER_BARRIER_H

#include "../../target_common.h"

// Stands between the two.
INLINE void keep_next_fence(void) {
#ifndef __GFX9__
  __builtin_amdgcn_wave_barrier();
#endif
}

#endif
