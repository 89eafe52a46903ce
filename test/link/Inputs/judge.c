// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A library of host code that needs the library of gain.c.
#include "library.h"

int total_is_right(void) { return amplified_total(3) == 3 * 4950; }
