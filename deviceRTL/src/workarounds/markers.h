// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Variables through which the library asks the optimiser what the whole program does, and keeps
// code alive for it. The other workarounds are built on these.
#ifndef OMPWAVE_MARKERS_H
#define OMPWAVE_MARKERS_H

#include "target_impl.h"

// Whether the program may call the function that sets `marker`. The optimiser finds a variable
// constant once the only function that writes it is gone, and the question then costs nothing.
// At -O0 the answer is always yes.
#define MAY_BE_SET(marker) (!__builtin_constant_p(marker))

// Always 0. The library's own build cannot tell, and a link that optimises can: what it guards is
// there when that link begins, and gone when it ends.
extern DEVICE uint32_t __ompwave_never_set;

INLINE bool is_unoptimised(void) { return MAY_BE_SET(__ompwave_never_set); }

#endif
