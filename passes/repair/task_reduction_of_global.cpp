// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A task with `in_reduction` on a global asks the runtime for its copy, and then uses the global.
//
//   copy = __kmpc_task_reduction_get_th_data(&count);    =>    copy = ...(&count);
//   count++;                                                   ++*copy;
//
// The item can also be a section of a global array, or of the array that a global points to.
#include "repair/repairs.h"
#include "support/openmp_ir.h"
#include "support/remarks.h"

#include <llvm/IR/ReplaceConstant.h>

namespace ompwave {

constexpr unsigned ITEM = 2; // among the call's arguments

// Where `original` would be, if the whole array had moved like the item.
static Value *counterpart(IRBuilder<> &builder, CallInst &lookup, Value *original) {
  Type *byte = builder.getInt8Ty();
  return builder.CreateGEP(byte, &lookup,
                           builder.CreatePtrDiff(byte, original, lookup.getArgOperand(ITEM)));
}

// The uses of `global` in a task that come after `lookup`.
static SmallVector<Use *> later_uses(GlobalVariable &global, CallInst &lookup) {
  Function &task = *lookup.getFunction();
  Constant *plain = ConstantExpr::getPointerCast(&global, lookup.getType());
  convertUsersOfConstantsToInstructions(plain, &task, false);
  const DominatorTree dominators(task);
  SmallVector<Use *> uses;
  for (Instruction &instruction : instructions(task))
    for (Use &use : instruction.operands())
      if (use.get() == plain && dominators.dominates(&lookup, use))
        uses.push_back(&use);
  return uses;
}

// The task's own code comes after all of its lookups.
static bool use_copy(CallInst &lookup, CallInst &last_lookup) {
  Value *array = getUnderlyingObject(lookup.getArgOperand(ITEM));
  auto *pointer = dyn_cast<LoadInst>(array);
  auto *global =
      dyn_cast<GlobalVariable>(pointer ? pointer->getPointerOperand()->stripPointerCasts() : array);
  const SmallVector<Use *> uses = global ? later_uses(*global, last_lookup) : SmallVector<Use *>();
  if (uses.empty())
    return false;
  IRBuilder<> builder(lookup.getNextNode());
  Value *copy = counterpart(builder, lookup, builder.CreatePointerCast(array, lookup.getType()));
  if (pointer) {
    Value *holder = stack_variable(*lookup.getFunction(), lookup.getType(), "section");
    builder.CreateStore(copy, holder);
    copy = holder;
  }
  for (Use *use : uses)
    use->set(copy);
  return true;
}

void repair_task_reductions_of_globals(Module &module, ModuleAnalysisManager & /*analyses*/) {
  const StringRef name = "__kmpc_task_reduction_get_th_data";
  for (CallInst *lookup : calls_of(module, name))
    if (use_copy(*lookup, *calls_of(*lookup->getFunction(), name).back()))
      remark(*lookup, "a task now updates its own copy of a global in `in_reduction`");
}

} // namespace ompwave
