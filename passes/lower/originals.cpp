// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The originals often lie in the host's memory, where each load takes a microsecond, and clang
// updates them one after another when all else is done. Here the loads are made together. In a
// kernel that writes nothing else, they are made while the loop runs:
//
//   loop;                              if (first thread of the grid) old = *original;
//   if (reduce(&own))          =>      loop;
//     *original += own;                if (first thread of the grid) own += old;
//                                      if (reduce(&own))
//                                        *original = own;
#include "lower/originals.h"

#include "lower/regions.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/PostDominators.h>

namespace ompwave {

// They stay in registers while the loop runs.
constexpr uint64_t MOST_BYTES_LOADED_EARLY = 64;

static bool is_on_stack(const Value *pointer) {
  return isa<AllocaInst>(getUnderlyingObject(pointer));
}

// In order. Empty if they are not all certain to run, or if anything else there has an effect.
static SmallVector<StoreInst *> stores_after(BasicBlock &then, SmallVectorImpl<LoadInst *> &loads) {
  Function &function = *then.getParent();
  const DominatorTree dominators(function);
  const PostDominatorTree ends(function);
  SmallVector<StoreInst *> stores;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
    if (!dominators.dominates(&then, block))
      continue;
    for (Instruction &each : *block) {
      auto *store = dyn_cast<StoreInst>(&each);
      if (store && store->isSimple() && ends.dominates(block, &then))
        stores.push_back(store);
      else if (each.mayWriteToMemory() && !callee_name(each).contains("_end_reduce"))
        return {};
      else if (auto *load = dyn_cast<LoadInst>(&each))
        loads.push_back(load);
    }
  }
  return stores;
}

std::optional<Originals> Originals::of(BasicBlock &then, ArrayRef<AllocaInst *> totals) {
  SmallVector<LoadInst *> loads;
  const SmallVector<StoreInst *> stores = stores_after(then, loads);
  if (stores.size() != totals.size())
    return std::nullopt;
  Originals found;
  found.then = &then;
  for (auto [total, store] : zip(totals, stores)) {
    Update update = {total, store, {}};
    Type *type = store->getValueOperand()->getType();
    if (!total || total->getAllocatedType() != type ||
        !isa<Argument, GlobalVariable>(update.original()))
      return std::nullopt;
    copy_if(loads, std::back_inserter(update.loads), [&](LoadInst *load) {
      return load->getPointerOperand()->stripPointerCasts() == update.original();
    });
    if (any_of(update.loads, [&](LoadInst *load) { return load->getType() != type; }))
      return std::nullopt;
    found.updates.push_back(update);
  }
  return found;
}

LoadInst *Originals::Update::load(IRBuilder<> &builder) const {
  return builder.CreateAlignedLoad(total->getAllocatedType(), original(), store->getAlign());
}

// Whether it may write anywhere but on the stack of its own function.
static bool may_write(const Instruction &each, SmallPtrSetImpl<const Function *> &seen) {
  if (!each.mayWriteToMemory() || isAssumeLikeIntrinsic(&each))
    return false;
  if (const auto *store = dyn_cast<StoreInst>(&each))
    return !is_on_stack(store->getPointerOperand());
  if (const auto *copy = dyn_cast<MemIntrinsic>(&each))
    return !is_on_stack(copy->getDest());
  const auto *call = dyn_cast<CallBase>(&each);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  if (!callee)
    return true;
  if (is_lowered_call(*call) || callee->getName().contains("_end_reduce"))
    return false;
  if (callee->isDeclaration() || callee->isInterposable())
    return true;
  return seen.insert(callee).second && any_of(instructions(*callee), [&](const Instruction &inner) {
           return may_write(inner, seen);
         });
}

bool Originals::may_change_before_update(Function &kernel) const {
  SmallPtrSet<const Function *, 8> seen;
  return any_of(instructions(kernel), [&](const Instruction &each) {
    return none_of(updates, [&](const Update &update) { return update.store == &each; }) &&
           may_write(each, seen);
  });
}

void Originals::tell_host(Function &kernel) const {
  uint64_t parameters = 0;
  for (const Update &update : updates)
    if (const auto *parameter = dyn_cast<Argument>(update.original());
        parameter && parameter->getArgNo() < 64 && parameter->hasNUses(update.loads.size() + 1))
      parameters |= uint64_t{1} << parameter->getArgNo();
  add_record(kernel, KERNEL_ORIGINALS_SUFFIX,
             ConstantInt::get(Type::getInt64Ty(kernel.getContext()), parameters));
}

void Originals::load_early(const Kernel &kernel, CallInst &call, StructType *record, Value *own,
                           Function *combiner) const {
  tell_host(*kernel.function);
  if (call.getDataLayout().getTypeAllocSize(record) > MOST_BYTES_LOADED_EARLY ||
      may_change_before_update(*kernel.function)) {
    IRBuilder<> builder(&*then->getFirstInsertionPt());
    for (const Update &update : updates) {
      Value *old = update.load(builder);
      for (LoadInst *load : update.loads)
        load->replaceAllUsesWith(old);
    }
    return;
  }
  Value *saved = stack_variable(*kernel.function, record, "originals");
  IRBuilder<> builder(
      &*kernel.init->getParent()->getTerminator()->getSuccessor(0)->getFirstInsertionPt());
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  auto *is_first = cast<Instruction>(builder.CreateIsNotNull(
      call_library(builder, "__ompwave_flat_is_first_thread", builder.getInt32Ty(), {})));
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(is_first, is_first->getNextNode(), false));
  for (auto [field, update] : enumerate(updates))
    builder.CreateStore(update.load(builder), builder.CreateStructGEP(record, saved, field));
  // Else the optimiser would let every thread make the loads.
  for (const Update &update : updates)
    if (auto *parameter = dyn_cast<Argument>(update.original()))
      parameter->removeAttr(Attribute::Dereferenceable);
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(is_first, &call, false));
  builder.CreateCall(combiner, {own, saved});
  for (const Update &update : updates) {
    builder.SetInsertPoint(update.store);
    update.store->setOperand(0, builder.CreateLoad(update.total->getAllocatedType(), update.total));
  }
}

} // namespace ompwave
