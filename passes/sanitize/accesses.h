// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A check before each access that may reach mapped data, a global variable or the heap.
#ifndef OMPWAVE_PASSES_ACCESSES_H
#define OMPWAVE_PASSES_ACCESSES_H

#include "support/llvm.h"

namespace ompwave {

// After the repairs and lowerings, which would not recognise checked code, and before the
// optimiser, which merges lines and takes an overrun for something that cannot happen.
void check_accesses(Module &module, ModuleAnalysisManager &analyses);

// Any lanes may call a check, and a convergent call would keep a loop from the unrolling that a
// pragma asks for. The link needs this again, for the library's definitions.
void let_checks_diverge(Module &module, ModuleAnalysisManager &analyses);

// Drops the checks that inlining has shown to be needless, and which keep variables in memory.
struct DropNeedlessChecks : PassInfoMixin<DropNeedlessChecks> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses);
};

} // namespace ompwave

#endif
