// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The repairs of who runs a construct, and of who shares a variable. Each file says what it mends.
#ifndef OMPWAVE_PASSES_SHARING_H
#define OMPWAVE_PASSES_SHARING_H

#include "support/llvm.h"

namespace ompwave {

void repair_teams_loops(Module &module, ModuleAnalysisManager &analyses);
void repair_conditional_lastprivates(Module &module, ModuleAnalysisManager &analyses);
void repair_task_reductions_of_globals(Module &module, ModuleAnalysisManager &analyses);
// These two come last: the others leave them variables to move.
void repair_main_thread_variables(Module &module, ModuleAnalysisManager &analyses);
void repair_team_variables(Module &module, ModuleAnalysisManager &analyses);

} // namespace ompwave

#endif
