// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lowers the shapes that applications write to faster code. docs/passes.md lists them.
#ifndef OMPWAVE_PASSES_LOWER_H
#define OMPWAVE_PASSES_LOWER_H

#include "support/llvm.h"

namespace ompwave {

void lower_kernels(Module &module, ModuleAnalysisManager &analyses);

} // namespace ompwave

#endif
