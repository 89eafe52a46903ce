// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The order of the lowerings.
#include "lower/lower.h"

#include "lower/flat_loop.h"
#include "lower/reductions.h"
#include "lower/regions.h"
#include "support/tidy.h"

namespace ompwave {

static SetVector<Function *> region_bodies(Module &module) {
  SetVector<Function *> bodies;
  for (CallInst *fork : calls_of(module, "__kmpc_parallel_"))
    if (is_fork(*fork))
      if (auto *body = dyn_cast<Function>(fork->getArgOperand(FORK_BODY)->stripPointerCasts());
          body && !body->isDeclaration() && !body->hasOptNone())
        bodies.insert(body);
  return bodies;
}

static void lower_spmd_kernel(const Kernel &kernel) {
  leave_reduction_to_teams(kernel);
  flatten_combined_loop(kernel);
  for (CallInst *call : calls_of(*kernel.function, TEAMS_REDUCE))
    if (std::optional<Reduction> reduction = Reduction::of(*call))
      type_reduction_in_grid(kernel, *reduction, ConstantInt::get(call->getType(), 1));
  type_reductions_in_team(*kernel.function);
}

void lower_kernels(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (Function *body : region_bodies(module))
    join_parts(*body);
  SmallVector<Function *> entries = kernel_functions(module);
  erase_if(entries, [](const Function *entry) { return entry->hasOptNone(); });
  for (Function *entry : entries)
    join_parts(*entry);
  for (const Kernel &kernel : kernels_of(module))
    if (is_contained(entries, kernel.function) && kernel.get(Setting::EXEC_MODE) == EXEC_MODE_SPMD)
      lower_spmd_kernel(kernel);
  for (Function *body : region_bodies(module))
    type_reductions_in_team(*body);
}

} // namespace ompwave
