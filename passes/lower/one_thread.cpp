// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Such a team needs no barrier, combines nothing, and gives its thread every iteration.
#include "lower/one_thread.h"

#include "lower/inner_loop.h"
#include "lower/regions.h"
#include "lower/static_loop.h"
#include "support/reach.h"
#include "support/remarks.h"

#include <llvm/Transforms/Utils/LoopUtils.h>

namespace ompwave {

void answer_for_one_thread(Function &function) {
  for (CallInst *call : calls_of(function, "__kmpc_")) {
    const StringRef name = callee_name(*call);
    if (is_contained<StringRef>({PARALLEL_REDUCE, "__kmpc_single", "__kmpc_master"}, name))
      call->replaceAllUsesWith(ConstantInt::get(call->getType(), 1));
    else if (name == "__kmpc_global_thread_num")
      call->replaceAllUsesWith(ConstantInt::get(call->getType(), 0));
    else if (!is_contained<StringRef>({"__kmpc_barrier", "__kmpc_end_single", "__kmpc_end_master"},
                                      name))
      continue;
    call->eraseFromParent();
  }
}

// The thread gets the whole loop as its first chunk, and clang's loop over chunks ends after that.
const char *run_whole(CallInst &init, const char *mark) {
  Function &function = *init.getFunction();
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  SmallVector<Loop *, 4> own = loops.getLoopsInPreorder();
  erase_if(own, [&](Loop *loop) {
    return none_of(loop->getHeader()->phis(),
                   [&](PHINode &index) { return starts_at_lower_bound(index, init); });
  });
  if (own.size() != 1 || !leaves_chunks_open(init))
    return "an inner loop has a schedule clause, or two forms";
  if (Loop *chunks = own[0]->getParentLoop();
      chunks != loops.getLoopFor(init.getParent()) && !end_after_one_trip(*chunks))
    return "its form is unknown";
  addStringMetadataToLoop(own[0], mark);
  for (PHINode &carried : own[0]->getHeader()->phis())
    for (User *update : carried.users())
      cast<Instruction>(update)->setMetadata(THREADS_OWN, MDNode::get(init.getContext(), {}));
  IRBuilder<> builder(&init);
  builder.CreateStore(builder.getInt32(1), init.getArgOperand(INIT_IS_LAST));
  init.eraseFromParent();
  return nullptr;
}

static const char *make_plain(Function &body) {
  inline_users_functions(body);
  answer_for_one_thread(body);
  promote_variables(body);
  for (CallInst *init : calls_of(body, FOR_INIT))
    if (const char *why = run_whole(*init, NESTED_LOOP))
      return why;
  for (CallInst *fini : calls_of(body, "__kmpc_for_static_fini"))
    fini->eraseFromParent();
  return obstacle_in_calls(body);
}

static const char *inline_nested(CallInst &fork) {
  std::optional<Region> region = Region::of(fork);
  if (!region || !leaves_team_open(fork))
    return "it has a num_threads or if clause, or its form is unknown";
  ValueToValueMapTy values;
  region->body = CloneFunction(region->body, values);
  if (const char *why = make_plain(*region->body)) {
    region->body->eraseFromParent();
    return why;
  }
  remark(fork, "this nested region is part of the loop around it");
  region->inline_body();
  return nullptr;
}

void inline_nested_regions(Function &kernel) {
  const Globals reached = References().closure({&kernel});
  if (all_of(functions_in(reached), [](Function *each) { return forks_in(*each).empty(); }))
    return;
  inline_users_functions(kernel);
  for (CallInst *fork : forks_in(kernel))
    if (const char *why = inline_nested(*fork))
      remark_missed(*fork, Twine("one lane runs this nested region: ") + why);
  promote_variables(kernel);
}

} // namespace ompwave
