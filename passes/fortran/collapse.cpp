// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// flang takes a collapsed loop's index apart with a remainder and a quotient for each variable.
// These become multiplications, as in lower/collapse.cpp. Fortran's own divisions are signed.
#include "fortran/steps.h"

#include "lower/collapse.h"
#include "lower/static_loop.h"
#include "support/remarks.h"

namespace ompwave {

// `number` is the loop's index or a quotient of it.
static bool rewrite_divisions(Value &number, Value *last) {
  bool any = false;
  for (User *user : SmallVector<User *>(number.users())) {
    auto *division = cast<Instruction>(user);
    const bool is_rest = division->getOpcode() == Instruction::URem;
    if ((!is_rest && division->getOpcode() != Instruction::UDiv) ||
        division->getOperand(0) != &number)
      continue;
    any |= rewrite_divisions(*division, last);
    Value *divisor = division->getOperand(1);
    if (isa<Constant>(divisor))
      continue;
    IRBuilder<> builder(division);
    Value *result =
        builder.CreateTrunc(divide_index(builder, builder.CreateZExt(&number, builder.getInt64Ty()),
                                         builder.CreateZExt(divisor, builder.getInt64Ty()), last),
                            number.getType());
    if (is_rest)
      result = builder.CreateSub(&number, builder.CreateMul(result, divisor));
    division->replaceAllUsesWith(result);
    division->eraseFromParent();
    any = true;
  }
  return any;
}

void divide_collapsed_indexes(Function &function) {
  for (StringRef name : {FOR_INIT, DISTRIBUTE_INIT})
    for (CallInst *init : calls_of(function, name)) {
      const std::optional<StaticLoop> loop = StaticLoop::of(*init);
      if (!loop)
        continue;
      IRBuilder<> builder(init);
      Value *last = builder.getInt64(0); // as good as any other that has 32 bits
      if (loop->index->getType()->isIntegerTy(64))
        last = builder.CreateLoad(builder.getInt64Ty(), init->getArgOperand(INIT_UPPER));
      if (rewrite_divisions(*loop->index, last))
        remark(*init, "this collapsed loop multiplies in place of dividing");
    }
}

} // namespace ompwave
