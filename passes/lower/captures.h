// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Hands a region the values of the variables that it only reads.
#ifndef OMPWAVE_PASSES_CAPTURES_H
#define OMPWAVE_PASSES_CAPTURES_H

#include "support/llvm.h"

namespace ompwave {

void capture_by_value(Function &function);

} // namespace ompwave

#endif
