// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Before:                           After:
//
//   lock; section; unlock;            for (turn = 0; turn < threads in the block; turn++)
//                                       if (turn == this thread) { lock; section; unlock; }
//
// That is clang's form. In flang's, the lanes of an AMD wave would wait for each other for ever.
#include "fortran/steps.h"

#include <llvm/ADT/DepthFirstIterator.h>

namespace ompwave {

// Null for a section that stops the program. No section holds another of its own name.
static CallInst *end_of(CallInst &lock) {
  enum { NAME = 2 };
  for (BasicBlock *block : depth_first(lock.getParent()))
    for (Instruction &each : *block)
      if (callee_name(each) == "__kmpc_end_critical" &&
          each.getOperand(NAME) == lock.getArgOperand(NAME))
        return cast<CallInst>(&each);
  return nullptr;
}

static void let_lanes_take_turns(CallInst &lock) {
  BasicBlock *before = lock.getParent();
  BasicBlock *section = before->splitBasicBlock(&lock);
  auto add_block = [&] {
    return BasicBlock::Create(lock.getContext(), "", lock.getFunction(), section);
  };
  BasicBlock *header = add_block();
  BasicBlock *test = add_block();
  BasicBlock *count = add_block();
  BasicBlock *after = nullptr;
  if (CallInst *unlock = end_of(lock)) {
    after = unlock->getParent()->splitBasicBlock(unlock->getNextNode());
    unlock->getParent()->getTerminator()->setSuccessor(0, count);
  } else {
    after = add_block();
    IRBuilder<>(after).CreateUnreachable();
  }

  before->getTerminator()->setSuccessor(0, header);
  IRBuilder<> builder(before->getTerminator());
  builder.SetCurrentDebugLocation(lock.getDebugLoc());
  Type *number = builder.getInt32Ty();
  Value *lanes = call_library(builder, "__kmpc_warp_active_thread_mask", builder.getInt64Ty(), {});
  Value *thread = call_library(builder, "__kmpc_get_hardware_thread_id_in_block", number, {});
  Value *threads = call_library(builder, "__kmpc_get_hardware_num_threads_in_block", number, {});
  builder.SetInsertPoint(header);
  PHINode *turn = builder.CreatePHI(number, 2, "turn");
  builder.CreateCondBr(builder.CreateICmpSLT(turn, threads), test, after);
  builder.SetInsertPoint(test);
  builder.CreateCondBr(builder.CreateICmpEQ(turn, thread), section, count);
  builder.SetInsertPoint(count);
  call_library(builder, "__kmpc_syncwarp", builder.getVoidTy(), {lanes});
  turn->addIncoming(builder.getInt32(0), before);
  turn->addIncoming(builder.CreateNSWAdd(turn, builder.getInt32(1)), count);
  builder.CreateBr(header);
}

// While flang's variables are in memory, no value passes out of a section.
void repair_critical_sections(Module &module) {
  // With clang's name a lock serves C too, and PTX can spell it.
  for (GlobalVariable &lock : module.globals())
    if (StringRef name = lock.getName();
        name.consume_front(".gomp_critical_user_") && name.consume_back(".var"))
      lock.setName(("_gomp_critical_user_" + name + "$var").str());
  for (CallInst *lock : calls_of(module, "__kmpc_critical"))
    let_lanes_take_turns(*lock);
}

} // namespace ompwave
