// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The order of the lowerings.
#include "lower/lower.h"

#include "lower/array_reduction.h"
#include "lower/captures.h"
#include "lower/collapse.h"
#include "lower/critical.h"
#include "lower/flat_loop.h"
#include "lower/lane_groups.h"
#include "lower/one_thread.h"
#include "lower/reductions.h"
#include "lower/regions.h"
#include "lower/small_teams.h"
#include "support/grid_share.h"
#include "support/remarks.h"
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

static void prepare(Function &function) {
  join_parts(function);
  divide_by_multiplying(function);
}

static void lower_spmd_kernel(const Kernel &kernel) {
  Function &function = *kernel.function;
  leave_reduction_to_teams(kernel);
  flatten_combined_loop(kernel);
  const bool is_flat = !calls_of(function, GROUP_LANES).empty();
  if (is_flat) {
    inline_nested_regions(function);
    share_reduced_arrays(kernel);
  }
  for (CallInst *call : calls_of(function, TEAMS_REDUCE))
    if (std::optional<Reduction> reduction = Reduction::of(*call))
      type_reduction_in_grid(kernel, *reduction);
  type_reductions_in_team(function);
  if (is_flat && calls_of(function, ANY_REDUCE).empty() && reaches_simd_loop(function))
    if (const char *why = form_lane_groups(kernel, Groups::UP_TO_TEAM))
      remark_missed(*kernel.init, Twine("one lane runs each simd loop of this kernel: ") + why);
  if (is_flat)
    split_off_narrow_loop(function);
}

void lower_kernels(Module &module, ModuleAnalysisManager & /*analyses*/) {
  count_only_active_lanes(module);
  for (Function *body : region_bodies(module))
    prepare(*body);
  SmallVector<Function *> entries = kernel_functions(module);
  erase_if(entries, [](const Function *entry) { return entry->hasOptNone(); });
  for (Function *entry : entries)
    prepare(*entry);
  for (const Kernel &kernel : kernels_of(module))
    if (!is_contained(entries, kernel.function))
      continue;
    else if (kernel.get(Setting::EXEC_MODE) == EXEC_MODE_SPMD)
      lower_spmd_kernel(kernel);
    else
      add_kernel_of_small_teams(kernel);
  for (Function *body : region_bodies(module))
    type_reductions_in_team(*body);
  for (Function &function : module)
    if (!function.hasOptNone())
      capture_by_value(function);
}

} // namespace ompwave
