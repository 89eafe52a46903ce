// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Where only a team's main thread runs a function, OpenMPOpt gives each of its shared variables one
// place in LDS, although a recursion needs one for each call. It does so only if it sees the
// variable freed, whereas it moves to the stack whatever does not escape.
#include "repair/repairs.h"

#include "support/reach.h"

namespace ompwave {

static bool may_recurse(Function &function, References &references) {
  Globals called = references.closure(SmallVector<GlobalValue *>(references.targets(function)));
  return !called.insert(&function) || references.calls_pointers(called);
}

static void hide_free(CallInst &free) {
  IRBuilder<> builder(&free);
  CallInst *hidden = call_library(builder, "__ompwave_free_in_recursion", builder.getVoidTy(),
                                  {free.getArgOperand(0), free.getArgOperand(1)});
#if LLVM_VERSION_MAJOR < 21
  hidden->addParamAttr(0, Attribute::NoCapture);
#else
  hidden->addParamAttr(0, Attribute::getWithCaptureInfo(free.getContext(), CaptureInfo::none()));
#endif
  hidden->addParamAttr(0, Attribute::NoFree);
  free.eraseFromParent();
}

void repair_recursions(Module &module, ModuleAnalysisManager & /*analyses*/) {
  References references;
  SmallVector<CallInst *> frees;
  for (Function &function : module) {
    if (is_runtime_function(function) || is_construct_part(function) ||
        function.hasFnAttribute("kernel"))
      continue;
    const SmallVector<CallInst *> own = calls_of(function, "__kmpc_free_shared");
    if (!own.empty() && may_recurse(function, references))
      append_range(frees, own);
  }
  for (CallInst *free : frees)
    hide_free(*free);
}

} // namespace ompwave
