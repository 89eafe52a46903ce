// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps two of AMD's back end's faults away, once the optimiser has run.
#include "repair/repairs.h"

#include <llvm/IR/InlineAsm.h>

namespace ompwave {

// LLVM 22 adds an offset to a stack variable's plain address in two steps, and drops the carry of
// the first, which a negative offset has. It cannot if it does not see where the address comes
// from.
static void hide_stack_address(GetElementPtrInst &element) {
  Value *base = element.getPointerOperand();
  if (element.getAddressSpace() != 0 || element.hasAllConstantIndices() ||
      element.hasNoUnsignedWrap() || !isa<AllocaInst>(base->stripInBoundsConstantOffsets()))
    return;
  auto *identity =
      InlineAsm::get(FunctionType::get(base->getType(), base->getType(), false), "", "=v,0", false);
  element.setOperand(0, IRBuilder<>(&element).CreateCall(identity, base));
}

void repair_amd_back_end(Module &module, ModuleAnalysisManager & /*analyses*/) {
  if (!Triple(module.getTargetTriple()).isAMDGCN())
    return;
  for (Function &function : module) {
    // With this attribute, the mask of active lanes is restored in a way that suits only the
    // register allocator of -O0. The other one, which the link uses, copies a register while lanes
    // are off.
    function.removeFnAttr(Attribute::OptimizeNone);
    if (LLVM_VERSION_MAJOR > 19 && !function.hasFnAttribute("kernel"))
      for (Instruction &each : instructions(function))
        if (auto *element = dyn_cast<GetElementPtrInst>(&each))
          hide_stack_address(*element);
  }
}

} // namespace ompwave
