// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//   for (turn = 0; turn < threads in the block; turn++)      lock, by the first active lane;
//     if (turn == this thread) {                             for (turn = 0; turn < active lanes;
//     turn++)
//       lock; section; unlock;                         =>      if (turn == this lane's rank among
//       them)
//     }                                                          section;
//                                                            unlock, by the first active lane;
#include "lower/critical.h"

namespace ompwave {

static CallInst *call_in(BasicBlock &block, StringRef prefix) {
  auto call =
      find_if(block, [&](Instruction &each) { return callee_name(each).starts_with(prefix); });
  return call == block.end() ? nullptr : cast<CallInst>(&*call);
}

// clang's loop has a header, a test for the thread's turn, the section, and a block that counts.
static void lock_once(CallInst &lanes) {
  BasicBlock *header = lanes.getParent()->getSingleSuccessor();
  if (!header || succ_size(header) != 2 || succ_size(header->getTerminator()->getSuccessor(0)) != 2)
    return;
  const Instruction *test = header->getTerminator()->getSuccessor(0)->getTerminator();
  CallInst *lock = call_in(*test->getSuccessor(0), "__kmpc_critical");
  BasicBlock *count = test->getSuccessor(1);
  if (!lock || !count->hasNPredecessors(2))
    return;
  BasicBlock *last =
      *find_if(predecessors(count), [&](BasicBlock *each) { return each != test->getParent(); });
  auto *unlock = dyn_cast_or_null<CallInst>(last->getTerminator()->getPrevNode());
  Value *name = lock->getArgOperand(2);
  if (!unlock || callee_name(*unlock) != "__kmpc_end_critical" || unlock->getArgOperand(2) != name)
    return;
  IRBuilder<> builder(lanes.getParent()->getTerminator());
  call_library(builder, "__ompwave_lock_for_lanes", builder.getVoidTy(), {name, &lanes});
  builder.SetInsertPoint(&*header->getTerminator()->getSuccessor(1)->getFirstInsertionPt());
  call_library(builder, "__ompwave_unlock_for_lanes", builder.getVoidTy(), {name, &lanes});
  lock->eraseFromParent();
  unlock->eraseFromParent();
}

void count_only_active_lanes(Module &module) {
  for (CallInst *lanes : calls_of(module, "__kmpc_warp_active_thread_mask")) {
    Instruction *thread = lanes->getNextNode();
    Instruction *threads = thread->getNextNode();
    if (callee_name(*thread) != "__kmpc_get_hardware_thread_id_in_block" ||
        callee_name(*threads) != "__kmpc_get_hardware_num_threads_in_block")
      continue;
    IRBuilder<> builder(thread);
    thread->replaceAllUsesWith(
        call_library(builder, "__ompwave_rank_among", thread->getType(), {lanes}));
    threads->replaceAllUsesWith(builder.CreateTrunc(
        builder.CreateUnaryIntrinsic(Intrinsic::ctpop, lanes), threads->getType()));
    thread->eraseFromParent();
    threads->eraseFromParent();
    lock_once(*lanes);
  }
}

} // namespace ompwave
