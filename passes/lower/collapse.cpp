// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// clang counts the iterations of a collapsed loop in 64 bits, and divides to get each variable.
//
//   for (n ...) {                        r = __ompwave_reciprocal(columns);
//     row = n / columns;         =>      for (n ...) {
//     column = n - row * columns;          row = __ompwave_divide(n, columns, r, last);
//
// The optimiser moves the first call out of the loop. The second asks whether `last` fits 32 bits,
// so a short body gets a copy of its loop for each answer.
#include "lower/collapse.h"

#include "lower/static_loop.h"
#include "support/reach.h"
#include "support/remarks.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace ompwave {

using namespace PatternMatch;

constexpr StringLiteral DIVIDE = "__ompwave_divide";
constexpr unsigned DIVIDE_LAST = 3; // its argument

static bool is_division(const Value &value) { return match(&value, m_IDiv(m_Value(), m_Value())); }

// The loop's index, or what is left of it after a division. Neither is negative, or above `last`.
static bool is_rest_of(const Value *value, const PHINode &index) {
  Value *whole = nullptr;
  Value *divided = nullptr;
  return value == &index ||
         (match(value,
                m_Sub(m_Value(whole), m_Mul(m_IDiv(m_Value(divided), m_Value()), m_Value()))) &&
          is_rest_of(whole, index) && is_rest_of(divided, index));
}

static Value *call_pure(IRBuilder<> &builder, StringRef name, ArrayRef<Value *> arguments) {
  CallInst *call = call_library(builder, name, builder.getInt64Ty(), arguments);
  Function &callee = *call->getCalledFunction();
  callee.setNotConvergent();
  callee.setDoesNotAccessMemory();
  callee.setWillReturn();
  callee.setSpeculatable();
  callee.setNoSync();
  return call;
}

Value *divide_index(IRBuilder<> &builder, Value *number, Value *divisor, Value *last) {
  Value *reciprocal = call_pure(builder, "__ompwave_reciprocal", {divisor});
  return call_pure(builder, DIVIDE, {number, divisor, reciprocal, last});
}

static void rewrite(CallInst &init, const PHINode &index) {
  SmallVector<Instruction *> divisions;
  for (Instruction &each : instructions(*init.getFunction()))
    if (is_division(each) && !isa<Constant>(each.getOperand(1)) &&
        is_rest_of(each.getOperand(0), index))
      divisions.push_back(&each);
  // The user's own `n / m` has another type, or another numerator: clang's `0 + n * 1`.
  if (divisions.empty())
    return;
  IRBuilder<> builder(&init);
  Value *last = builder.CreateLoad(index.getType(), init.getArgOperand(INIT_UPPER));
  for (Instruction *division : divisions) {
    builder.SetInsertPoint(division);
    division->replaceAllUsesWith(
        divide_index(builder, division->getOperand(0), division->getOperand(1), last));
    division->eraseFromParent();
  }
  remark(init, "this collapsed loop multiplies in place of dividing");
}

void divide_by_multiplying(Function &function) {
  for (StringRef name : {FOR_INIT, DISTRIBUTE_INIT})
    for (CallInst *init : calls_of(function, name))
      for (Instruction &each : instructions(function))
        if (auto *index = dyn_cast<PHINode>(&each);
            index && index->getType()->isIntegerTy(64) && starts_at_lower_bound(*index, *init))
          rewrite(*init, *index);
}

// With what it calls: a long function that is called twice would no longer be inlined.
static bool is_short(const Loop &loop) {
  constexpr size_t MOST_INSTRUCTIONS = 1000;
  size_t count = 0;
  SmallVector<GlobalValue *> callees;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &each : *block) {
      count += each.isDebugOrPseudoInst() ? 0 : 1;
      if (const auto *call = dyn_cast<CallBase>(&each); call && call->getCalledFunction())
        callees.push_back(call->getCalledFunction());
    }
  const Globals reached = References().closure(callees);
  for (const Function *function : functions_in(reached))
    count += function->getInstructionCount();
  return count <= MOST_INSTRUCTIONS;
}

// The copy runs in the loop's place if `last` is narrow.
static void copy_for_narrow(Loop &loop, Value &last, LoopInfo &loops, DominatorTree &dominators) {
  formLCSSARecursively(loop, dominators, &loops, nullptr);
  BasicBlock *choice = loop.getLoopPreheader();
  BasicBlock *wide = SplitBlock(choice, choice->getTerminator(), &dominators, &loops);
  ValueToValueMapTy copies;
  SmallVector<BasicBlock *> blocks;
  const Loop *narrow =
      cloneLoopWithPreheader(wide, choice, &loop, copies, ".narrow", &loops, &dominators, blocks);
  remapInstructionsInBlocks(blocks, copies);
  SmallVector<Loop::Edge> exits;
  loop.getExitEdges(exits);
  for (auto [from, to] : exits)
    for (PHINode &result : to->phis()) {
      Value *value = result.getIncomingValueForBlock(from);
      Value *copy = copies.lookup(value);
      result.addIncoming(copy ? copy : value, cast<BasicBlock>(copies[from]));
    }
  IRBuilder<> builder(choice->getTerminator());
  builder.CreateCondBr(builder.CreateICmpULT(&last, builder.getInt64(UINT32_MAX)), blocks[0], wide,
                       MDBuilder(last.getContext()).createLikelyBranchWeights());
  choice->getTerminator()->eraseFromParent();
  for (CallInst *call : calls_of(*choice->getParent(), DIVIDE))
    if (call->getArgOperand(DIVIDE_LAST) == &last &&
        (narrow->contains(call) || loop.contains(call)))
      call->setArgOperand(DIVIDE_LAST, builder.getInt64(loop.contains(call) ? UINT64_MAX : 0));
  addStringMetadataToLoop(&loop, "llvm.loop.unroll.disable", 1);
}

void split_off_narrow_loop(Function &kernel) {
  const SmallVector<CallInst *> calls = calls_of(kernel, DIVIDE);
  if (calls.empty())
    return;
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  Loop *loop = loops.getLoopFor(calls[0]->getParent());
  Value *last = calls[0]->getArgOperand(DIVIDE_LAST);
  if (!loop || !loop->isOutermost() || isa<Constant>(last) || !loop->isLoopInvariant(last) ||
      !loop->isSafeToClone() || !is_short(*loop))
    return;
  simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr, false);
  if (loop->isLoopSimplifyForm())
    copy_for_narrow(*loop, *last, loops, dominators);
}

} // namespace ompwave
