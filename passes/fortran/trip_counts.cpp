// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// In host code. flang counts a collapsed loop's iterations in the type of its variables, and would
// run only some of 2^32 or more. The host counts them too, for the launch, and now stops there.
#include "fortran/steps.h"

namespace ompwave {

static bool is_product_of_counts(const Value *value) {
  const auto *product = dyn_cast<BinaryOperator>(value);
  return product && product->getOpcode() == Instruction::Mul && product->hasNoUnsignedWrap() &&
         any_of(product->operands(), [](const Value *factor) {
           return factor->getName().starts_with("omp_loop.tripcount") ||
                  is_product_of_counts(factor);
         });
}

// The exact product, as far as a double tells it from 2^32.
static Value *as_real(IRBuilder<> &builder, Value *count) {
  if (!is_product_of_counts(count))
    return builder.CreateUIToFP(count, builder.getDoubleTy());
  Value *first = as_real(builder, cast<User>(count)->getOperand(0));
  return builder.CreateFMul(first, as_real(builder, cast<User>(count)->getOperand(1)));
}

static void check(ZExtInst &count) {
  constexpr StringLiteral TEXT =
      "ompwave: a collapsed loop has 2^32 iterations or more; make its variables integer(8)";
  IRBuilder<> builder(&count);
  Value *is_too_long = builder.CreateFCmpOGE(as_real(builder, count.getOperand(0)),
                                             ConstantFP::get(builder.getDoubleTy(), 0x1p32));
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(is_too_long, &count, false));
  stop_program(builder, TEXT);
}

void check_trip_counts(Module &host) {
  SmallVector<ZExtInst *> counts;
  for (Function &function : host)
    for (Instruction &each : instructions(function))
      if (auto *count = dyn_cast<ZExtInst>(&each);
          count && count->getSrcTy()->isIntegerTy(32) && is_product_of_counts(count->getOperand(0)))
        counts.push_back(count);
  for (ZExtInst *count : counts)
    check(*count);
}

} // namespace ompwave
