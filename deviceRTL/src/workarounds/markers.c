// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The variable of markers.h.
#include "workarounds/markers.h"

DEVICE uint32_t __ompwave_never_set;
