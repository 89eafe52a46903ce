// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Hides the library's inline assembly while AMD's back end lays out LDS.
#ifndef OMPWAVE_PASSES_PINNED_LOADS_H
#define OMPWAVE_PASSES_PINNED_LOADS_H

#include "support/llvm.h"

namespace ompwave {

void hide_pins(Module &module, ModuleAnalysisManager &analyses);    // after OpenMPOpt's last run
void restore_pins(Module &module, ModuleAnalysisManager &analyses); // at the end of the link

} // namespace ompwave

#endif
