// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What a kernel's start needs of critical sections.
#ifndef OMPWAVE_LOCK_H
#define OMPWAVE_LOCK_H

#include "target_impl.h"

DEVICE void __ompwave_reset_criticals(void);

#endif
