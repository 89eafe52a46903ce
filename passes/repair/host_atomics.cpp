// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// With XNACK a kernel's pointer may lead to the host's memory. PCIe carries only three atomic
// operations there, and chips before gfx942 silently drop those on floating-point numbers. Nothing
// in a kernel's code tells whether the program runs so, and the host says it when it loads the
// image.
//
//   old = atomicrmw or p, v     =>     if (__ompwave_limited_atomics)
//                                        do old = *p; while (!cmpxchg(p, old, old | v));
//                                      else
//                                        old = atomicrmw or p, v
#include "ompwave/kernel_abi.h"
#include "repair/repairs.h"
#include "support/openmp_ir.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace ompwave {

enum : uint8_t { FLAT = 0, GLOBAL = 1, CONSTANT = 4 };

static bool may_have_xnack(const Function &function) {
  return function.getFnAttribute("target-cpu").getValueAsString().starts_with("gfx9") &&
         !function.getFnAttribute("target-features").getValueAsString().contains("-xnack");
}

// One of narrower scope was written for the device: in the library, or through a builtin.
static bool may_be_lost(const AtomicRMWInst &update) {
  const AtomicRMWInst::BinOp operation = update.getOperation();
  return operation != AtomicRMWInst::Add && operation != AtomicRMWInst::Xchg &&
         update.getPointerAddressSpace() <= GLOBAL &&
         update.getSyncScopeID() == SyncScope::System &&
         !isa<GlobalVariable, AllocaInst>(getUnderlyingObject(update.getPointerOperand()));
}

static GlobalVariable *limit_flag(Module &module) {
  if (GlobalVariable *flag = module.getNamedGlobal(LIMITED_ATOMICS_SYMBOL))
    return flag;
  Type *word = Type::getInt32Ty(module.getContext());
  auto *flag = new GlobalVariable(module, word, true, GlobalValue::WeakAnyLinkage,
                                  ConstantInt::get(word, 0), LIMITED_ATOMICS_SYMBOL, nullptr,
                                  GlobalValue::NotThreadLocal, CONSTANT, true);
  flag->setVisibility(GlobalValue::ProtectedVisibility);
  flag->setAlignment(Align(4));
  return flag;
}

// Gives the old value. The builder stands before a jump, and ends there again.
static Value *update_by_swaps(IRBuilder<> &builder, AtomicRMWInst &update) {
  Value *pointer = update.getPointerOperand();
  Type *bits = builder.getIntNTy(update.getDataLayout().getTypeStoreSizeInBits(update.getType()));
  Value *first = builder.CreateAlignedLoad(bits, pointer, update.getAlign());
  BasicBlock *before = builder.GetInsertBlock();
  BasicBlock *loop = before->splitBasicBlock(builder.GetInsertPoint());
  BasicBlock *after = loop->splitBasicBlock(loop->begin());
  loop->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(loop);
  PHINode *expected = builder.CreatePHI(bits, 2);
  Value *old = builder.CreateBitCast(expected, update.getType());
  Value *wanted = buildAtomicRMWValue(update.getOperation(), builder, old, update.getValOperand());
  AtomicCmpXchgInst *swap = builder.CreateAtomicCmpXchg(
      pointer, expected, builder.CreateBitCast(wanted, bits), update.getAlign(),
      update.getOrdering(), AtomicCmpXchgInst::getStrongestFailureOrdering(update.getOrdering()),
      update.getSyncScopeID());
  swap->copyMetadata(update);
  expected->addIncoming(first, before);
  expected->addIncoming(builder.CreateExtractValue(swap, 0), loop);
  builder.CreateCondBr(builder.CreateExtractValue(swap, 1), after, loop);
  builder.SetInsertPoint(after->getTerminator());
  return old;
}

static void add_other_way(AtomicRMWInst &update) {
  IRBuilder<> builder(&update);
  Value *flag = builder.CreateLoad(builder.getInt32Ty(), limit_flag(*update.getModule()));
  Instruction *limited = nullptr;
  Instruction *unlimited = nullptr;
  SplitBlockAndInsertIfThenElse(builder.CreateIsNotNull(flag), &update, &limited, &unlimited);
  builder.SetInsertPoint(&update);
  PHINode *result = update.use_empty() ? nullptr : builder.CreatePHI(update.getType(), 2);
  update.moveBefore(*unlimited->getParent(), unlimited->getIterator());
  builder.SetInsertPoint(limited);
  builder.SetCurrentDebugLocation(update.getDebugLoc());
  Value *old = update_by_swaps(builder, update);
  if (result) {
    update.replaceAllUsesWith(result);
    result->addIncoming(&update, update.getParent());
    result->addIncoming(old, builder.GetInsertBlock());
  }
}

void repair_host_atomics(Module &module, ModuleAnalysisManager & /*analyses*/) {
  SmallVector<AtomicRMWInst *> updates;
  for (Function &function : module)
    if (may_have_xnack(function))
      for (Instruction &each : instructions(function))
        if (auto *update = dyn_cast<AtomicRMWInst>(&each); update && may_be_lost(*update))
          updates.push_back(update);
  for (AtomicRMWInst *update : updates)
    add_other_way(*update);
}

} // namespace ompwave
