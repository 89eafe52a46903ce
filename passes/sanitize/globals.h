// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Red zones around the program's global variables.
#ifndef OMPWAVE_PASSES_GLOBALS_H
#define OMPWAVE_PASSES_GLOBALS_H

#include "support/llvm.h"

namespace ompwave {

// At the start of a compile, before other passes add variables of their own.
void choose_guarded_globals(Module &module, ModuleAnalysisManager &analyses);
bool is_guarded(const GlobalVariable &variable);

// At the end of the link, which sees every use of them, in ordinary objects too.
void pad_guarded_globals(Module &module, ModuleAnalysisManager &analyses);

} // namespace ompwave

#endif
