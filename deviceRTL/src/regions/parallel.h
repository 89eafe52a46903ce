// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the rest of the library needs of parallel regions.
#ifndef OMPWAVE_PARALLEL_H
#define OMPWAVE_PARALLEL_H

#include "target_impl.h"

// The main thread of a generic-mode kernel calls it last.
DEVICE void __ompwave_dismiss_workers(void);

#endif
