// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How long a conversion's text will be, in the cases where that needs no formatting. printf then
// need not wait for the host to learn its result.
#ifndef OMPWAVE_PRINTF_LENGTH_H
#define OMPWAVE_PRINTF_LENGTH_H

#include "ompwave/printf_conversion.h"
#include "target_impl.h"

enum { UNKNOWN_LENGTH = -1 };

// The width and precision are their values by now. `value` has the argument's bits.
DEVICE int __ompwave_conversion_length(const struct conversion *conversion, uint64_t value);

#endif
