// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// In a function of -O0, AMD's back end restores the mask of active lanes in a way that suits only the
// register allocator of -O0. The other one, which the link uses, then copies a register while some of
// its lanes are off. Once the optimiser has run, nothing else depends on the attribute.
#include "repair/repairs.h"

namespace ompwave {

void repair_unoptimised(Module &module, ModuleAnalysisManager & /*analyses*/) {
  if (Triple(module.getTargetTriple()).isAMDGCN())
    for (Function &function : module)
      function.removeFnAttr(Attribute::OptimizeNone);
}

} // namespace ompwave
