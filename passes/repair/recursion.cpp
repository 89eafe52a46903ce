// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Where only a team's main thread runs a function, OpenMPOpt gives each of its shared variables one
// place in LDS, although a recursion needs one for each call. It does so only if it sees the
// variable freed, whereas it moves to the stack whatever does not escape.
#include "repair/repairs.h"

#include "support/reach.h"

#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace ompwave {

constexpr StringLiteral HIDDEN_FREE = "__ompwave_free_in_recursion";

static bool may_recurse(Function &function, References &references) {
  Globals called = references.closure(SmallVector<GlobalValue *>(references.targets(function)));
  return !called.insert(&function) || references.calls_pointers(called);
}

static void hide_free(CallInst &free) {
  IRBuilder<> builder(&free);
  CallInst *hidden = call_library(builder, HIDDEN_FREE, builder.getVoidTy(),
                                  {free.getArgOperand(0), free.getArgOperand(1)});
#if LLVM_VERSION_MAJOR < 21
  hidden->addParamAttr(0, Attribute::NoCapture);
#else
  hidden->addParamAttr(0, Attribute::getWithCaptureInfo(free.getContext(), CaptureInfo::none()));
#endif
  hidden->addParamAttr(0, Attribute::NoFree);
  free.eraseFromParent();
}

// Gives one of the calls that it has left, if there is any.
static CallInst *hide_frees(Module &module) {
  References references;
  SmallVector<CallInst *> frees;
  CallInst *left = nullptr;
  for (Function &function : module) {
    if (is_runtime_function(function) || is_construct_part(function) ||
        function.hasFnAttribute("kernel"))
      continue;
    const SmallVector<CallInst *> own = calls_of(function, "__kmpc_free_shared");
    if (own.empty())
      continue;
    if (may_recurse(function, references))
      append_range(frees, own);
    else
      left = own[0];
  }
  for (CallInst *free : frees)
    hide_free(*free);
  return left;
}

// The link drops what no object names, and may yet find a recursion through several files.
void repair_recursions(Module &module, ModuleAnalysisManager & /*analyses*/) {
  if (const CallInst *left = hide_frees(module))
    appendToCompilerUsed(
        module, cast<Function>(
                    module.getOrInsertFunction(HIDDEN_FREE, left->getFunctionType()).getCallee()));
}

void repair_recursions_across_files(Module &module, ModuleAnalysisManager & /*analyses*/) {
  const Function *hidden = module.getFunction(HIDDEN_FREE);
  if (!hidden || hidden->isDeclaration()) // no object was compiled with the passes
    return;
  hide_frees(module);
  removeFromUsedLists(module, [&](const Constant *used) { return used == hidden; });
}

} // namespace ompwave
