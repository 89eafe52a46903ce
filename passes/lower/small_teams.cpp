// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Where a program leaves their number and size open, it may get very many teams of one thread each.
// That makes `distribute` a flat loop, and each region a plain call. Lane groups then share the
// loops of those regions. The host launches this kernel in place of clang's if there are enough
// iterations.
#include "lower/small_teams.h"

#include "lower/array_reduction.h"
#include "lower/inner_loop.h"
#include "lower/lane_groups.h"
#include "lower/one_thread.h"
#include "lower/reductions.h"
#include "lower/regions.h"
#include "lower/static_loop.h"
#include "support/grid_share.h"
#include "support/reach.h"
#include "support/remarks.h"

namespace ompwave {

using namespace PatternMatch;

static Kernel copy_of(const Kernel &kernel) {
  Module &module = *kernel.function->getParent();
  const std::string name = kernel.function->getName().str() + KERNEL_SMALL_TEAMS_SUFFIX;
  ValueToValueMapTy values;
  Function *function = CloneFunction(kernel.function, values);
  function->setName(name);
  auto *environment = new GlobalVariable(
      module, kernel.environment->getValueType(), true, kernel.environment->getLinkage(),
      kernel.environment->getInitializer(), name + KERNEL_ENVIRONMENT_SUFFIX, nullptr,
      GlobalValue::NotThreadLocal, kernel.environment->getAddressSpace());
  environment->copyAttributesFrom(kernel.environment);
  const Kernel copy = {function, cast<CallInst>(values[kernel.init]), environment};
  copy.init->setArgOperand(
      0, ConstantExpr::getPointerCast(environment, copy.init->getArgOperand(0)->getType()));
  copy.set(Setting::EXEC_MODE, EXEC_MODE_SPMD);
  copy.set(Setting::USE_GENERIC_STATE_MACHINE, 0);
  return copy;
}

static const char *inline_regions(Function &function) {
  constexpr unsigned MOST_REGIONS = 32; // there is no end to those of a recursive function
  for (unsigned count = 0; count < MOST_REGIONS; count++) {
    inline_users_functions(function);
    const SmallVector<CallInst *> forks = forks_in(function);
    if (forks.empty())
      return nullptr;
    const std::optional<Region> region = Region::of(*forks[0]);
    if (!region || !leaves_team_open(*forks[0]))
      return "a region has a num_threads or if clause";
    region->inline_body();
  }
  return "it has too many regions";
}

// For `distribute` alone.
static const char *spread_teams(const StaticLoop &loop) {
  Function &function = *loop.init->getFunction();
  IRBuilder<> builder(loop.init);
  loop.spread_over_grid(whole_team_size(builder));
  for (CallInst *init : calls_of(function, FOR_INIT))
    if (const char *why = run_whole(*init, SHARED_LOOP))
      return why;
  return nullptr;
}

// For `distribute parallel for`, where clang made the kernel generic for the code around it. The
// loop over chunks has one trip with all iterations, and the loop within a chunk is spread.
static const char *spread_threads(const StaticLoop &chunks) {
  Function &function = *chunks.init->getFunction();
  const SmallVector<CallInst *> inits = calls_of(function, FOR_INIT);
  const std::optional<StaticLoop> loop =
      inits.size() == 1 ? StaticLoop::of(*inits[0]) : std::nullopt;
  if (!loop || !loop->has_no_chunks())
    return "it has a schedule with chunks, or another loop";
  const DominatorTree dominators(function);
  if (!end_after_one_trip(*LoopInfo(dominators).getLoopFor(chunks.index->getParent())))
    return "its form is unknown";
  Value *team_is_last = chunks.init->getArgOperand(INIT_IS_LAST);
  chunks.drop_runtime();
  IRBuilder<> builder(loop->init->getNextNode());
  IRBuilder<> before(loop->init);
  builder.CreateStore(loop->spread_over_grid(whole_team_size(before)), team_is_last);
  return nullptr;
}

static bool is_accessed(const Value &pointer) {
  return any_of(pointer.users(), [](const User *user) {
    return isa<AddrSpaceCastInst, GetElementPtrInst>(user)
               ? is_accessed(*user)
               : !isa<ICmpInst, PtrToIntInst>(user) &&
                     !cast<Instruction>(user)->isLifetimeStartOrEnd();
  });
}

// The variables of the team are now on a thread's stack, where atomics do not work.
static const char *obstacle_on_stack(Function &function, ArrayRef<WeakVH> moved) {
  constexpr uint64_t LARGEST = 1024;
  bool any_is_left = false;
  for (Value *each : moved)
    if (const auto *variable = cast_or_null<AllocaInst>(each); variable && is_accessed(*variable)) {
      any_is_left = true;
      if (variable->getAllocatedType()->getArrayNumElements() > LARGEST)
        return "a variable of the team is too large for a thread's stack";
    }
  const Globals reached = References().closure({&function});
  for (Function *code : functions_in(reached))
    for (Instruction &each : instructions(*code)) {
      if (!any_is_left || !each.isAtomic() || isa<FenceInst>(each))
        continue;
      const Value *place = getUnderlyingObject(each.getOperand(isa<StoreInst>(each) ? 1 : 0), 0);
      if (!isa<GlobalVariable>(place) && !callee_name(*place).starts_with("__ompwave_") &&
          (code != &function || !isa<Argument>(place)) && !code->getName().starts_with("ompwave."))
        return "an atomic access may be to a variable of the team";
    }
  return nullptr;
}

// Sets `is_combined` for `distribute parallel for`.
static const char *lower(const Kernel &copy, bool &is_combined) {
  Function &function = *copy.function;
  if (reaches_programs_lds(function))
    return "it has a variable in the team's own memory";
  const char *why = inline_regions(function);
  if (why)
    return why;
  SmallVector<WeakVH> moved;
  for (CallInst *variable : calls_of(function, "__kmpc_alloc_shared"))
    if (!moved.emplace_back(move_to_stack(*variable, UINT64_MAX)))
      return "a variable of the team has a run-time length";
  answer_for_one_thread(function);
  promote_variables(function);
  const SmallVector<CallInst *> inits = calls_of(function, DISTRIBUTE_INIT);
  const std::optional<StaticLoop> loop =
      inits.size() == 1 ? StaticLoop::of(*inits[0]) : std::nullopt;
  if (!loop || !loop->has_no_chunks())
    return "it has a dist_schedule clause with a size, or two forms";
  is_combined = !match(loop->step->getOperand(1), m_One());
  if ((why = is_combined ? spread_threads(*loop) : spread_teams(*loop)))
    return why;
  promote_variables(function);
  share_reduced_arrays(copy);
  for (CallInst *call : calls_of(function, TEAMS_REDUCE))
    if (const std::optional<Reduction> reduction = Reduction::of(*call))
      type_reduction_in_grid(copy, *reduction);
  if ((why = obstacle_in_calls(function)))
    return why;
  if ((why = obstacle_on_stack(function, moved)))
    return why;
  if (!is_combined || reaches_simd_loop(function))
    why = form_lane_groups(copy, is_combined ? Groups::UP_TO_TEAM : Groups::WITHIN_WAVE);
  return is_combined ? nullptr : why;
}

void add_kernel_of_small_teams(const Kernel &kernel) {
  const SmallVector<CallInst *> inits = calls_of(*kernel.function, DISTRIBUTE_INIT);
  if (inits.empty())
    return;
  const Kernel copy = copy_of(kernel);
  Module &module = *copy.function->getParent();
  bool is_combined = false;
  if (const char *why = lower(copy, is_combined)) {
    remark_missed(*inits[0], Twine("each iteration of this loop has a whole team: ") + why);
    for (const char *suffix : {KERNEL_SHAPE_SUFFIX, KERNEL_ORIGINALS_SUFFIX})
      if (GlobalVariable *record = module.getNamedGlobal((copy.function->getName() + suffix).str()))
        record->eraseFromParent();
    copy.function->eraseFromParent();
    copy.environment->removeDeadConstantUsers();
    copy.environment->eraseFromParent();
    return;
  }
  remark(*inits[0],
         is_combined
             ? "this loop runs as one loop across the grid, unless the program chooses its teams"
             : "if this loop is long, each iteration has a team within one wave");
  copy_annotations(*kernel.function, *copy.function);
  add_shape(*copy.function, is_combined ? SHAPE_FLAT : SHAPE_FLAT | SHAPE_SMALL_TEAMS);
  add_shape(*kernel.function, SHAPE_HAS_SMALL_TEAMS);
}

} // namespace ompwave
