// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Leaves in an AMD image what the simulator's checks cannot read from its instructions. None of it
// is executed. See simulator/checks/annotations.h.
#ifndef OMPWAVE_CHECK_MARKS_H
#define OMPWAVE_CHECK_MARKS_H

#include "support/llvm.h"

namespace ompwave {

void mark_for_checks(Module &module, ModuleAnalysisManager &analyses);

} // namespace ompwave

#endif
