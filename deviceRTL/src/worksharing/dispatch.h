// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What a region's end does to the state of its loops.
#ifndef OMPWAVE_DISPATCH_H
#define OMPWAVE_DISPATCH_H

#include "target_impl.h"

// Call it while no thread is in a region. It includes __ompwave_forget_loops.
DEVICE void __ompwave_reset_dispatch(void);

// Each thread calls it between two regions whose teams may differ.
DEVICE void __ompwave_forget_loops(void);

#endif
