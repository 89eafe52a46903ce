// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps OpenMPOpt from moving more variables to LDS than a kernel has room for.
#ifndef OMPWAVE_PASSES_LDS_BUDGET_H
#define OMPWAVE_PASSES_LDS_BUDGET_H

#include "support/llvm.h"

#include <llvm/Support/CommandLine.h>

namespace ompwave {

// Holds for one run of OpenMPOpt on the module.
class LdsBudget {
public:
  explicit LdsBudget(Module &module);
  ~LdsBudget() { limit = for_kernel; }

private:
  cl::opt<unsigned> &limit;
  unsigned for_kernel;
};

} // namespace ompwave

#endif
