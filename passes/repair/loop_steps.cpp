// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// clang adds a static loop's stride to its index or its bounds without a check. Close to the limit
// of a 32-bit type that overflows, and the loop starts again. No iteration has the largest number.
#include "repair/repairs.h"
#include "support/openmp_ir.h"

namespace ompwave {

static void saturate_steps(CallInst &init) {
  const Value *stride = init.getArgOperand(INIT_STRIDE)->stripPointerCasts();
  auto is_stride = [&](const Value *value) {
    return isa<LoadInst>(value) && getLoadStorePointerOperand(value)->stripPointerCasts() == stride;
  };
  const bool is_signed = !callee_name(init).ends_with("u");
  for (Instruction &step : make_early_inc_range(instructions(*init.getFunction())))
    if (step.getOpcode() == Instruction::Add && is_stride(step.getOperand(1))) {
      step.replaceAllUsesWith(IRBuilder<>(&step).CreateBinaryIntrinsic(
          is_signed ? Intrinsic::sadd_sat : Intrinsic::uadd_sat, step.getOperand(0),
          step.getOperand(1)));
      step.eraseFromParent();
    }
}

// The library then takes the steps, and clang's loop goes round once.
static bool runs_all_chunks(const CallInst *fork) {
  return isa<ConstantPointerNull>(fork->getArgOperand(FORK_WRAPPER));
}

void repair_loop_steps(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (StringRef name : {"__kmpc_for_static_init_4", "__kmpc_distribute_static_init_4"})
    for (CallInst *init : calls_of(module, name))
      if (none_of(forks_in(*init->getFunction()), runs_all_chunks) || name.contains("_for_"))
        saturate_steps(*init);
}

} // namespace ompwave
