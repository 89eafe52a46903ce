// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// clang bounds a kernel's block by the threads that it asks for. But a generic kernel needs one
// more wave for its main thread, and a kernel that waits a wave for each thread.
#ifndef OMPWAVE_PASSES_BLOCK_BOUND_H
#define OMPWAVE_PASSES_BLOCK_BOUND_H

#include "support/reach.h"

namespace ompwave {

// At the start of a compile. Keeps OpenMPOpt from building the bound into the code.
void leave_bounds_open(Module &module, ModuleAnalysisManager &analyses);

// At the link. Fills in the sizes of `needs`, whose flags are set.
void raise_bound(const Kernel &kernel, const Globals &reached, kernel_needs &needs);

} // namespace ompwave

#endif
