// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the passes do at the start of the device link.
#ifndef OMPWAVE_PASSES_LINK_H
#define OMPWAVE_PASSES_LINK_H

#include "support/llvm.h"

namespace ompwave {

// `builder` has the link's target. It is null if the link does not optimise.
void prepare_kernels(Module &module, PassBuilder *builder);

} // namespace ompwave

#endif
