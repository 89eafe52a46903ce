// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// On AMD GPUs a stack address has a type of its own, which clang at once casts to a plain pointer.
// It uses the address itself only to mark lifetimes, and to pass or return a struct by value.
#include "repair/relocation.h"

namespace ompwave {

static bool is_plain(const Value &pointer) {
  return pointer.getType()->getPointerAddressSpace() == 0;
}

bool can_relocate(const AllocaInst &variable) {
  return variable.isStaticAlloca() &&
         (is_plain(variable) || all_of(variable.users(), [](const User *user) {
            return isa<AddrSpaceCastInst, CallInst>(user);
          }));
}

static bool is_fixed_slot(const Instruction &instruction) {
  const auto *slot = dyn_cast<AllocaInst>(isa<AddrSpaceCastInst>(instruction) ? instruction.getOperand(0) : &instruction);
  return slot && slot->isStaticAlloca();
}

// Where a function's own code begins. All threads of a kernel run what comes before
// __kmpc_target_init, such as the storing of parameters, so that moves behind it.
static Instruction *start_of_code(Function &function) {
  BasicBlock &entry = function.getEntryBlock();
  SmallVector<CallInst *> inits = calls_of(function, "__kmpc_target_init");
  Instruction *start = nullptr;
  Instruction *end = entry.getTerminator();
  if (!inits.empty()) {
    end = inits[0];
    start = &*entry.getTerminator()->getSuccessor(0)->getFirstInsertionPt();
  }
  SmallVector<Instruction *> code;
  for (Instruction &instruction : make_early_inc_range(make_range(entry.begin(), end->getIterator())))
    if (!is_fixed_slot(instruction))
      code.push_back(&instruction);
  if (!start)
    start = end;
  for (Instruction *instruction : code)
    instruction->moveBefore(*start->getParent(), start->getIterator());
  return code.empty() ? start : code.front();
}

static SmallVector<Instruction *> ends_of_code(Function &function) {
  SmallVector<Instruction *> ends(ArrayRef<CallInst *>(calls_of(function, "__kmpc_target_deinit")));
  if (ends.empty())
    for (BasicBlock &block : function)
      if (isa<ReturnInst>(block.getTerminator()))
        ends.push_back(block.getTerminator());
  return ends;
}

// A call that takes a struct on the stack gets it there.
static void copy_around(CallInst &call, AllocaInst &variable, Value *place, uint64_t size) {
  IRBuilder<> builder(&call);
  const Align alignment = variable.getAlign();
  builder.CreateMemCpy(&variable, alignment, place, alignment, size);
  builder.SetInsertPoint(call.getNextNode());
  builder.CreateMemCpy(place, alignment, &variable, alignment, size);
}

void relocate(AllocaInst &variable, MakePlace make, ReleasePlace release) {
  Function &function = *variable.getFunction();
  for (User *user : make_early_inc_range(variable.users()))
    if (cast<Instruction>(user)->isLifetimeStartOrEnd())
      cast<Instruction>(user)->eraseFromParent();
  SmallVector<Use *> old_uses(make_pointer_range(variable.uses()));

  IRBuilder<> builder(start_of_code(function));
  const uint64_t bytes = *variable.getAllocationSize(function.getParent()->getDataLayout());
  Value *size = builder.getInt64(alignTo(bytes, variable.getAlign()));
  Value *place = make(builder, builder.CreateAddrSpaceCast(&variable, builder.getPtrTy()), size);

  for (Use *use : old_uses) {
    if (is_plain(variable))
      use->set(place);
    else if (auto *call = dyn_cast<CallInst>(use->getUser()))
      copy_around(*call, variable, place, bytes);
    else
      use->getUser()->replaceAllUsesWith(place);
  }
  for (Instruction *end : ends_of_code(function)) {
    builder.SetInsertPoint(end);
    release(builder, place, size);
  }
}

} // namespace ompwave
