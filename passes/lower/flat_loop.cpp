// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Before:                                          After:
//
//   for (each chunk of this team)                    size = __ompwave_flat_team_size(clauses);
//     parallel {                                     if (thread < size) {
//       make private copies;                           make private copies;
//       for (i = chunk's first + thread; ...)          for (i = team * size + thread; i <= last;
//         body(i);                                          i += teams * size)
//       combine and destroy them;                        body(i);
//     }                                                combine and destroy them;
//                                                    }
//
// Without a dist_schedule clause the chunks are the implementation's to choose, and a team may as
// well have one. So no program can count on a barrier between two, or on fresh private copies.
#include "lower/flat_loop.h"

#include "lower/regions.h"
#include "lower/static_loop.h"
#include "support/grid_share.h"
#include "support/remarks.h"
#include "support/tidy.h"

namespace ompwave {

using namespace PatternMatch;

static bool is_clangs_own_call(const Instruction &call) {
  return is_fork(call) ||
         any_of(ArrayRef<StringRef>{"__kmpc_target_", "__kmpc_distribute_static_",
                                    "__kmpc_for_static_fini", "__kmpc_get_hardware_num_threads_",
                                    "__kmpc_reduction_get_fixed_buffer",
                                    "__kmpc_nvptx_teams_reduce_"},
                [&](StringRef prefix) { return callee_name(call).starts_with(prefix); });
}

// clang's loop over chunks holds the fork and the step to the next chunk, and no other call.
static bool holds_only(const StaticLoop &chunks, const CallInst &fork) {
  DominatorTree dominators(*chunks.init->getFunction());
  LoopInfo loops(dominators);
  const Loop &loop = *loops.getLoopFor(chunks.index->getParent());
  if (loops.getLoopFor(fork.getParent()) != &loop || !loop.getExitingBlock() ||
      isa<PHINode>(chunks.test->getSuccessor(1)->front()))
    return false;
  return all_of(loop.blocks(), [&](const BasicBlock *block) {
    return all_of(*block, [&](const Instruction &each) {
      return !isa<CallBase>(each) || isa<IntrinsicInst>(each) || &each == &fork;
    });
  });
}

// Null if the loop can be flattened, which is then a static one.
static const char *obstacle(const Kernel &kernel, const StaticLoop &chunks, const Region &region) {
  if (!chunks.has_default_chunks())
    return "it has a dist_schedule clause";
  if (!calls_of(*region.body, "__kmpc_cancel").empty())
    return "it can be cancelled";
  if (!holds_only(chunks, *region.fork))
    return "each of its chunks makes or destroys an object";
  // These run outside the region, and must give every team the same bounds and size.
  for (Instruction &each : instructions(*kernel.function))
    if (isa<CallBase>(each) && !is_clangs_own_call(each) &&
        may_ask_for_threads(cast<CallBase>(each)))
      return "a clause, a bound or a constructor calls a function that may use OpenMP";
  SmallVector<CallInst *> draws = calls_of(*region.body, DISPATCH_INIT);
  if (draws.size() + calls_of(*region.body, FOR_INIT).size() > 1)
    return "its if clause gives it two forms";
  // A chunk has an iteration for each thread, and each may well draw one.
  if (!draws.empty() && draws_single_iterations(*draws[0])) {
    make_static(*draws[0]);
    promote_variables(*region.body);
  }
  SmallVector<CallInst *> inits = calls_of(*region.body, FOR_INIT);
  std::optional<StaticLoop> loop = inits.empty() ? std::nullopt : StaticLoop::of(*inits[0]);
  return loop && loop->has_no_chunks() ? nullptr
                                       : "its schedule has chunks, or is chosen at run time";
}

static void run_once(const StaticLoop &chunks, CallInst &fork) {
  BasicBlock *block = fork.getParent();
  block->splitBasicBlock(fork.getNextNode());
  block->getTerminator()->setSuccessor(0, chunks.test->getSuccessor(1));
  chunks.drop_runtime();
  removeUnreachableBlocks(*block->getParent());
}

Value *choose_team(CallInst &fork) {
  IRBuilder<> builder(&fork);
  Value *condition = fork.getArgOperand(FORK_CONDITION);
  Value *threads = fork.getArgOperand(FORK_THREADS);
  bool is_whole = leaves_team_open(fork);
  Value *size =
      call_library(builder, "__ompwave_flat_team_size", builder.getInt32Ty(), {condition, threads});
  if (fork.arg_size() > FORK_STRICT && !match(fork.getArgOperand(FORK_STRICT), m_Zero()))
    call_library(builder, "__ompwave_check_strict_size", builder.getVoidTy(),
                 {condition, threads, size});
  call_library(builder, "__ompwave_begin_flat_region", builder.getVoidTy(),
               {size, builder.getInt32(is_whole)});
  if (!is_whole) {
    Value *slot = call_library(builder, "__ompwave_thread_slot", builder.getInt32Ty(), {});
    Instruction *end = SplitBlockAndInsertIfThen(builder.CreateICmpULT(slot, size), &fork, false);
    fork.moveBefore(*end->getParent(), end->getIterator());
  }
  builder.SetInsertPoint(fork.getNextNode());
  builder.SetCurrentDebugLocation(fork.getDebugLoc());
  call_library(builder, "__ompwave_end_flat_region", builder.getVoidTy(), {});
  return size;
}

bool flatten_combined_loop(const Kernel &kernel) {
  SmallVector<CallInst *> inits = calls_of(*kernel.function, DISTRIBUTE_INIT);
  SmallVector<CallInst *> forks = forks_in(*kernel.function);
  if (inits.size() != 1 || forks.size() != 1 || !calls_of(*kernel.function, FOR_INIT).empty())
    return false;
  std::optional<StaticLoop> chunks = StaticLoop::of(*inits[0]);
  std::optional<Region> region = Region::of(*forks[0]);
  const char *why = chunks && region ? obstacle(kernel, *chunks, *region) : "its form is unknown";
  if (!chunks || !region || why) {
    remark_missed(*inits[0], Twine("this loop runs as a parallel region for each chunk: ") + why);
    return false;
  }
  remark(*inits[0], "this loop runs as one loop across the grid");

  Value *team_is_last = inits[0]->getArgOperand(INIT_IS_LAST);
  run_once(*chunks, *region->fork);
  Value *size = choose_team(*region->fork);
  region->inline_body();

  // The inliner drops a loop that it sees to be empty, or whose first iteration stops the program.
  for (CallInst *init : calls_of(*kernel.function, FOR_INIT))
    if (const std::optional<StaticLoop> loop = StaticLoop::of(*init)) {
      IRBuilder<> builder(init->getNextNode());
      // Each thread has its own copy of the team's lastprivate variables, and of the flag for them.
      builder.CreateStore(loop->spread_over_grid(size), team_is_last);
    }
  promote_variables(*kernel.function);
  add_shape(*kernel.function, SHAPE_FLAT);
  return true;
}

} // namespace ompwave
