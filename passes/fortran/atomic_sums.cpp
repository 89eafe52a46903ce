// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Before:                                         After:
//
//   old = x;                                        old = atomic_add(&x, term);
//   while (!compare_and_swap(&x, &old, old + term))
//     ;
//
// flang writes that loop for reals. Of the threads that meet in it, one gets through in each round.
#include "fortran/steps.h"

#include "support/remarks.h"

namespace ompwave {

using namespace PatternMatch;

namespace {

struct Sum {
  AtomicCmpXchgInst *swap;
  PHINode *old;
  BinaryOperator *result;
  Value *term;
};

} // namespace

// The block holds: the old bits, their value, the sum, its way through memory to bits, the swap,
// its two results, and the branch.
static std::optional<Sum> sum_of(AtomicCmpXchgInst &swap) {
  constexpr size_t INSTRUCTIONS = 9;
  BasicBlock *loop = swap.getParent();
  auto *old = dyn_cast<PHINode>(swap.getCompareOperand());
  auto *bits = dyn_cast<LoadInst>(swap.getNewValOperand());
  auto *store = bits ? dyn_cast_or_null<StoreInst>(bits->getPrevNode()) : nullptr;
  auto *branch = dyn_cast<BranchInst>(loop->getTerminator());
  if (loop->size() != INSTRUCTIONS || !old || old->getParent() != loop || !store ||
      store->getPointerOperand() != bits->getPointerOperand() || !branch ||
      !branch->isConditional() || branch->getSuccessor(1) != loop)
    return std::nullopt;
  Value *result = store->getValueOperand();
  Value *term = nullptr;
  const auto old_value = m_BitCast(m_Specific(old));
  if (!match(result, m_c_FAdd(old_value, m_Value(term))) &&
      !match(result, m_FSub(old_value, m_Value(term))))
    return std::nullopt;
  if (auto *computed = dyn_cast<Instruction>(term); computed && computed->getParent() == loop)
    return std::nullopt;
  if (!term->getType()->isFloatTy() && !term->getType()->isDoubleTy())
    return std::nullopt;
  return Sum{&swap, old, cast<BinaryOperator>(result), term};
}

static void rewrite(const Sum &sum) {
  BasicBlock *loop = sum.swap->getParent();
  IRBuilder<> builder(&*loop->getFirstInsertionPt());
  builder.SetCurrentDebugLocation(sum.swap->getDebugLoc());
  AtomicRMWInst *update = builder.CreateAtomicRMW(
      AtomicRMWInst::FAdd, sum.swap->getPointerOperand(),
      sum.result->getOpcode() == Instruction::FSub ? builder.CreateFNeg(sum.term) : sum.term,
      sum.swap->getAlign(), sum.swap->getSuccessOrdering());
  // What clang, and flang for integers, promise by default.
  if (Triple(loop->getModule()->getTargetTriple()).isAMDGCN())
    for (StringRef promise : {"amdgpu.no.fine.grained.memory", "amdgpu.no.remote.memory"})
      update->setMetadata(promise, MDNode::get(loop->getContext(), {}));
  remark(*update, "this atomic sum is one instruction");
  sum.old->replaceAllUsesWith(builder.CreateBitCast(update, sum.old->getType()));
  sum.old->eraseFromParent();
  ReplaceInstWithInst(loop->getTerminator(),
                      BranchInst::Create(loop->getTerminator()->getSuccessor(0)));
  for (User *part : make_early_inc_range(sum.swap->users()))
    cast<Instruction>(part)->eraseFromParent();
  sum.swap->eraseFromParent();
}

void shorten_atomic_sums(Module &module) {
  if (getenv("OMPWAVE_FLANG_FAR_ATOMICS")) // tools/flang/flang saw the promises taken back
    return;
  SmallVector<Sum> sums;
  for (Function &function : module)
    for (Instruction &each : instructions(function))
      if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&each))
        if (const std::optional<Sum> sum = sum_of(*swap))
          sums.push_back(*sum);
  for (const Sum &sum : sums)
    rewrite(sum);
}

} // namespace ompwave
