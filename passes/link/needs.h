// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Records for the host what each kernel needs: struct kernel_needs.
#ifndef OMPWAVE_PASSES_NEEDS_H
#define OMPWAVE_PASSES_NEEDS_H

#include "support/reach.h"

namespace ompwave {

// Before the link optimises. Gives the kernels that wait.
Globals record_needs(Module &module);

// Lets the kernels in `module` run one thread on each wave.
void allow_waiting(Module &module);

// Afterwards, when the calls that never run are gone.
void record_services(Module &module, ModuleAnalysisManager &analyses);

} // namespace ompwave

#endif
