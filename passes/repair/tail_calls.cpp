// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The optimiser marks a call that gets no address of its caller's stack. OpenMPOpt then moves
// shared variables to the stack and leaves the marks, so stores that only such a call reads are
// deleted.
#include "repair/repairs.h"

#include "support/openmp_ir.h"

namespace ompwave {

void repair_tail_calls(Module &module, ModuleAnalysisManager & /*analyses*/) {
  // Any of these may come to hold such a variable, by inlining.
  SetVector<Function *> holders;
  for (CallInst *call : calls_of(module, "__kmpc_alloc_shared"))
    holders.insert(call->getFunction());
  for (size_t i = 0; i < holders.size(); i++) {
    Function &function = *holders[i];
    for (User *user : function.users())
      if (auto *call = dyn_cast<CallBase>(user))
        holders.insert(call->getFunction());
    function.addFnAttr("disable-tail-calls", "true");
    for (Instruction &each : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&each); call && !call->isMustTailCall())
        call->setTailCall(false);
  }
}

} // namespace ompwave
