// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The link step sets -openmp-opt-shared-limit to what a kernel can spare. But OpenMPOpt allows that
// much to each function, and again in each of its runs.
#include "link/lds_budget.h"

#include "support/reach.h"

namespace ompwave {

static uint64_t share_of_function(const Globals &reached, uint64_t budget) {
  uint64_t taken = 0;
  for (const GlobalValue *global : reached)
    if (global->getAddressSpace() == LDS_ADDRESS_SPACE && global->getName().contains("_shared"))
      taken += global->getDataLayout().getTypeAllocSize(global->getValueType());
  uint64_t wanted = 0;
  unsigned functions = 0;
  for (Function *function : functions_in(reached)) {
    const uint64_t before = wanted;
    for (const CallInst *variable : calls_of(*function, "__kmpc_alloc_shared"))
      if (const auto *size = dyn_cast<ConstantInt>(variable->getArgOperand(0)))
        wanted += size->getZExtValue();
    functions += wanted > before ? 1 : 0;
  }
  const uint64_t left = budget - std::min(taken, budget);
  return wanted <= left ? budget : left / functions;
}

LdsBudget::LdsBudget(Module &module)
    : limit(*static_cast<cl::opt<unsigned> *>(
          cl::getRegisteredOptions().lookup("openmp-opt-shared-limit"))),
      for_kernel(limit) {
  References references;
  for (Function *kernel : kernel_functions(module))
    limit = std::min<uint64_t>(limit, share_of_function(references.closure({kernel}), for_kernel));
}

} // namespace ompwave
