// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Before:                                         After:
//
//   parallel {                                      size = __ompwave_flat_team_size(clauses);
//     for (i = thread of the grid; ...)             for (i = team * size + thread; ...)
//       part += body(i);                              part += body(i);
//     if (reduce_in_team(&part)) sum += part;       sum += part;
//     if (reduce_teams(&sum)) ...                   if (reduce_teams(&sum)) ...
//   }
//
// That is what lower/flat_loop.cpp makes of clang's loop, and the other lowerings go on from there.
#include "fortran/steps.h"

#include "lower/flat_loop.h"
#include "lower/reductions.h"
#include "lower/regions.h"
#include "lower/static_loop.h"
#include "support/grid_share.h"
#include "support/remarks.h"
#include "support/tidy.h"

#include <llvm/Transforms/Utils/FunctionComparator.h>

namespace ompwave {

// Whether the team's result goes only to the variables that the teams then reduce in the same way.
static bool feeds(const Reduction &in_team, const Reduction &in_grid) {
  SmallVector<const Value *> targets;
  const DominatorTree dominators(*in_team.call->getFunction());
  for (Instruction &each : instructions(*in_team.call->getFunction()))
    if (each.mayWriteToMemory() && dominators.dominates(in_team.then, each.getParent()))
      targets.push_back(isa<StoreInst>(each) ? getUnderlyingObject(each.getOperand(1)) : nullptr);
  GlobalNumberState numbers;
  return equal(targets,
               map_range(in_grid.items, [](Reduction::Item item) { return item.variable; })) &&
         FunctionComparator(in_team.combiner, in_grid.combiner, &numbers).compare() == 0;
}

static void reduce_only_once(Function &body) {
  const SmallVector<CallInst *> team_calls = calls_of(body, PARALLEL_REDUCE);
  const SmallVector<CallInst *> grid_calls = calls_of(body, TEAMS_REDUCE);
  if (team_calls.size() != 1 || grid_calls.size() != 1)
    return;
  const std::optional<Reduction> in_team = Reduction::of(*team_calls[0]);
  const std::optional<Reduction> in_grid = Reduction::of(*grid_calls[0]);
  if (!in_team || !in_grid || !feeds(*in_team, *in_grid)) {
    remark_missed(*team_calls[0],
                  "each team reduces twice: its reduction and that of `teams` differ");
    return;
  }
  remark(*team_calls[0], "each thread keeps its own total until the teams combine");
  team_calls[0]->replaceAllUsesWith(ConstantInt::get(team_calls[0]->getType(), 1));
  team_calls[0]->eraseFromParent();
  // No barrier can stand in a loop's body, so these are the two that followed the reductions.
  for (CallInst *barrier : calls_of(body, "__kmpc_barrier"))
    barrier->eraseFromParent();
}

void flatten_flang_loop(const Kernel &kernel) {
  Function &function = *kernel.function;
  CallInst &fork = *forks_in(function)[0];
  const std::optional<Region> region = Region::of(fork);
  CallInst *init = region ? loop_across_grid(*region->body) : nullptr;
  if (!region || !init || !StaticLoop::of(*init)) {
    remark_missed(fork, "this loop runs as a parallel region: its form is unknown");
    return;
  }
  remark(*init, "this loop runs as one loop across the grid");
  reduce_only_once(*region->body);
  if (!leaves_team_open(fork))
    reduce_teams_from_region(*region->body);
  Value *size = choose_team(fork);
  region->inline_body();
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): checked above
  StaticLoop::of(*loop_across_grid(function))->spread_over_grid(size);
  promote_variables(function);
  add_shape(function, SHAPE_FLAT);
}

} // namespace ompwave
