// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The repairs of the compiler's faults. Each file says what it mends.
#ifndef OMPWAVE_PASSES_REPAIRS_H
#define OMPWAVE_PASSES_REPAIRS_H

#include "support/llvm.h"

namespace ompwave {

void repair_teams_loops(Module &module, ModuleAnalysisManager &analyses);
void repair_conditional_lastprivates(Module &module, ModuleAnalysisManager &analyses);
void repair_task_reductions_of_globals(Module &module, ModuleAnalysisManager &analyses);
// These two come last: the others leave them variables to move.
void repair_main_thread_variables(Module &module, ModuleAnalysisManager &analyses);
void repair_team_variables(Module &module, ModuleAnalysisManager &analyses);

// At the link too, for objects that were compiled without it.
void repair_tail_calls(Module &module, ModuleAnalysisManager &analyses);

} // namespace ompwave

#endif
