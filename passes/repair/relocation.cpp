// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// On AMD GPUs a stack address has a type of its own, which clang at once casts to a plain pointer.
// It uses the address itself only to mark lifetimes, and to pass or return a struct by value.
#include "repair/relocation.h"

#include "repair/address_flow.h"
#include "support/tidy.h"

namespace ompwave {

static bool is_plain(const Value &pointer) {
  return pointer.getType()->getPointerAddressSpace() == 0;
}

uint64_t size_of(const AllocaInst &variable) {
  return variable.getAllocationSize(variable.getDataLayout()).value_or(TypeSize::getZero());
}

bool holds_pointer(const Type *type) {
  return type->isPointerTy() || any_of(type->subtypes(), holds_pointer);
}

bool can_relocate(const AllocaInst &variable) {
  return variable.isStaticAlloca() &&
         (is_plain(variable) || all_of(variable.users(), [](const User *user) {
            return isa<AddrSpaceCastInst, CallInst>(user);
          }));
}

static bool is_fixed_slot(const Instruction &instruction) {
  const auto *slot = dyn_cast<AllocaInst>(
      isa<AddrSpaceCastInst>(instruction) ? instruction.getOperand(0) : &instruction);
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
  for (Instruction &instruction :
       make_early_inc_range(make_range(entry.begin(), end->getIterator())))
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

// The same for the calls that get the variable, or a part of it, through a cast of the plain
// pointer.
static void copy_around_casts(Value &pointer, AllocaInst &variable, Value *place, uint64_t size) {
  for (User *user : SmallVector<User *>(pointer.users())) {
    if (isa<GetElementPtrInst>(user))
      copy_around_casts(*user, variable, place, size);
    if (!isa<AddrSpaceCastInst>(user) || user->getType() != variable.getType())
      continue;
    IRBuilder<> builder(cast<Instruction>(user));
    Value *offset = builder.CreatePtrDiff(builder.getInt8Ty(), &pointer, place);
    for (User *taker : user->users())
      if (auto *call = dyn_cast<CallInst>(taker))
        copy_around(*call, variable, place, size);
    user->replaceAllUsesWith(builder.CreatePtrAdd(&variable, offset));
  }
}

void relocate(AllocaInst &variable, MakePlace make, ReleasePlace release) {
  Function &function = *variable.getFunction();
  for (User *user : make_early_inc_range(variable.users()))
    if (cast<Instruction>(user)->isLifetimeStartOrEnd())
      cast<Instruction>(user)->eraseFromParent();
  SmallVector<Use *> old_uses(make_pointer_range(variable.uses()));

  IRBuilder<> builder(start_of_code(function));
  const uint64_t bytes = size_of(variable);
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
  if (!is_plain(variable))
    copy_around_casts(*place, variable, place, bytes);
  for (Instruction *end : ends_of_code(function)) {
    builder.SetInsertPoint(end);
    release(builder, place, size);
  }
}

static CallInst *allocate_shared(IRBuilder<> &builder, Value *size, Align alignment) {
  CallInst *place = call_library(builder, "__kmpc_alloc_shared", builder.getPtrTy(), {size});
  place->addRetAttr(Attribute::getWithAlignment(builder.getContext(), alignment));
  return place;
}

static void free_shared(IRBuilder<> &builder, Value *place, Value *size) {
  call_library(builder, "__kmpc_free_shared", builder.getVoidTy(), {place, size});
}

// An array whose length is known only at run time lives until the stack is restored to its height
// at the latest llvm.stacksave before it.
static void move_array_off_stack(AllocaInst &array) {
  Function &function = *array.getFunction();
  const DominatorTree dominators(function);
  CallInst *save = nullptr;
  SmallVector<CallInst *> ends;
  for (CallInst *each : calls_of(function, "llvm.stacksave")) {
    SmallVector<CallInst *> restores = calls_of(function, "llvm.stackrestore");
    erase_if(restores, [&](CallInst *restore) {
      return origin_of(restore->getArgOperand(0)) != each || !dominators.dominates(&array, restore);
    });
    if (!restores.empty() && dominators.dominates(each, &array) &&
        (!save || dominators.dominates(save, each))) {
      save = each;
      ends = restores;
    }
  }
  auto is_cast = [](User *user) { return isa<AddrSpaceCastInst>(user); };
  if (!save || (!is_plain(array) && !all_of(array.users(), is_cast)))
    return;
  IRBuilder<> builder(&array);
  const uint64_t mask = array.getAlign().value() - 1;
  Value *size = builder.CreateMul(
      builder.CreateZExtOrTrunc(array.getArraySize(), builder.getInt64Ty()),
      builder.getInt64(function.getDataLayout().getTypeAllocSize(array.getAllocatedType())));
  size = builder.CreateAnd(builder.CreateAdd(size, builder.getInt64(mask)), ~mask);
  Value *place = allocate_shared(builder, size, array.getAlign());
  if (is_plain(array))
    array.replaceAllUsesWith(place);
  for (User *user : make_early_inc_range(array.users())) {
    user->replaceAllUsesWith(place);
    cast<Instruction>(user)->eraseFromParent();
  }
  array.eraseFromParent();
  for (CallInst *end : ends) {
    builder.SetInsertPoint(end);
    free_shared(builder, place, size);
  }
}

void move_off_stack(AllocaInst &variable, bool is_for_workers) {
  if (!variable.isStaticAlloca()) {
    Function &function = *variable.getFunction();
    move_array_off_stack(variable);
    drop_stack_marks(function);
    return;
  }
  relocate(
      variable,
      [&](IRBuilder<> &builder, Value * /*old_place*/, Value *size) {
        CallInst *place = allocate_shared(builder, size, variable.getAlign());
        if (is_for_workers)
          place->setMetadata(MOVED_FOR_WORKERS, MDNode::get(place->getContext(), {}));
        return place;
      },
      free_shared);
}

} // namespace ompwave
