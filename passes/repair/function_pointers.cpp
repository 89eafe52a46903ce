// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// clang translates the host's address of a `declare target indirect` function only where a region
// captures it. Here every call through a pointer does, once the link has made direct what it can.
#include "repair/repairs.h"
#include "support/reach.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace ompwave {

constexpr StringLiteral LOOKUP = "__llvm_omp_indirect_call_lookup";

// A vtable's pointers, which are the device's own, have another address space on AMD GPUs.
static SmallVector<CallBase *> calls_through_pointers(Module &module) {
  SmallVector<CallBase *> calls;
  for (Function &function : module)
    if (!is_runtime_function(function))
      for (Instruction &each : instructions(function))
        if (auto *call = dyn_cast<CallBase>(&each);
            call && call->isIndirectCall() &&
            call->getCalledOperand()->getType()->getPointerAddressSpace() == 0)
          calls.push_back(call);
  return calls;
}

void keep_function_lookup(Module &module, ModuleAnalysisManager & /*analyses*/) {
  if (calls_through_pointers(module).empty())
    return;
  Type *pointer = PointerType::getUnqual(module.getContext());
  appendToCompilerUsed(
      module, cast<Function>(module.getOrInsertFunction(LOOKUP, pointer, pointer).getCallee()));
}

void repair_function_pointers(Module &module, ModuleAnalysisManager & /*analyses*/) {
  Function *lookup = module.getFunction(LOOKUP);
  if (!lookup || lookup->isDeclaration() || !lookup->hasAddressTaken())
    return;
  for (CallBase *call : calls_through_pointers(module))
    call->setCalledOperand(IRBuilder<>(call).CreateCall(lookup, call->getCalledOperand()));
}

// OpenMPOpt can convert a kernel to SPMD and forget a function behind a pointer, whose regions then
// share no variables. It gives up on a kernel whose sequential part has any inline assembly.
void keep_pointer_callers_generic(Module &module, ModuleAnalysisManager & /*analyses*/) {
  SmallVector<GlobalValue *> targets;
  for (Function &function : module)
    if (is_behind_pointer(function))
      targets.push_back(&function);
  if (!has_named(References().closure(targets), "__kmpc_parallel_"))
    return;
  auto *nothing =
      InlineAsm::get(FunctionType::get(Type::getVoidTy(module.getContext()), false), "", "", true);
  for (Function &function : module)
    for (Instruction &each : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&each);
          call && call->isIndirectCall() && !is_runtime_function(function))
        IRBuilder<>(call).CreateCall(nothing);
}

} // namespace ompwave
