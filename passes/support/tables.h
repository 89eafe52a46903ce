// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps constant tables from an OpenMPOpt that misreads them.
#ifndef OMPWAVE_PASSES_TABLES_H
#define OMPWAVE_PASSES_TABLES_H

#include "support/llvm.h"

namespace ompwave {

// Before and after each pipeline that runs OpenMPOpt.
void guard_tables(Module &module, ModuleAnalysisManager &analyses);
void release_tables(Module &module, ModuleAnalysisManager &analyses);

} // namespace ompwave

#endif
