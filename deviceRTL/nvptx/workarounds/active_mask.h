// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Fault: ptxas takes an active mask to be the same in all lanes that later run together. But two
// groups of a warp that yield in one loop can leave it as one, and then shuffle by the wrong mask.
// Compilers: ptxas 13.0, for sm_90.
// Test: test/device/printf-delivers-every-line.c, on a GPU
#ifndef OMPWAVE_ACTIVE_MASK_H
#define OMPWAVE_ACTIVE_MASK_H

#include "../../target_common.h"

// The lane's own bit is set already. Setting it again makes ptxas treat the mask as each lane's
// own.
INLINE uint32_t private_to_lane(uint32_t active, uint32_t lane) { return active | 1U << lane; }

#endif
