// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Tells the assembler how many registers a kernel may have.
#ifndef OMPWAVE_PASSES_REGISTER_BUDGET_H
#define OMPWAVE_PASSES_REGISTER_BUDGET_H

#include "support/llvm.h"

namespace ompwave {

// At the end of the link.
void budget_registers(Module &module, ModuleAnalysisManager &analyses);

} // namespace ompwave

#endif
