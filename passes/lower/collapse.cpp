// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// clang counts the iterations of a collapsed loop in 64 bits, and divides to get each variable.
//
//   for (n ...) {                        r = __ompwave_reciprocal(columns);
//     row = n / columns;         =>      for (n ...) {
//     column = n - row * columns;          row = __ompwave_divide(n, columns, r, last);
//
// The optimiser moves the first call out of the loop.
#include "lower/collapse.h"

#include "lower/static_loop.h"
#include "support/remarks.h"

namespace ompwave {

using namespace PatternMatch;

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
    Value *divisor = division->getOperand(1);
    Value *reciprocal = call_pure(builder, "__ompwave_reciprocal", {divisor});
    Value *number = division->getOperand(0);
    Value *quotient = call_pure(builder, "__ompwave_divide", {number, divisor, reciprocal, last});
    division->replaceAllUsesWith(quotient);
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

} // namespace ompwave
