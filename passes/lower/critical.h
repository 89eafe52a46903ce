// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Shortens the loop that lets the lanes of a wave into a critical section one by one.
#ifndef OMPWAVE_PASSES_CRITICAL_H
#define OMPWAVE_PASSES_CRITICAL_H

#include "support/openmp_ir.h"

namespace ompwave {

void count_only_active_lanes(Module &module);

} // namespace ompwave

#endif
