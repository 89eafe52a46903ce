// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The back end takes inline assembly for a call through a pointer, and gives its kernel the LDS of
// every function whose address is taken. Each barrier has some: see pin_loads.ll in deviceRTL.
#include "link/pinned_loads.h"

#include "support/openmp_ir.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace ompwave {

static InlineAsm *pin(LLVMContext &context) {
  return InlineAsm::get(FunctionType::get(Type::getVoidTy(context), false), "", "~{memory}", true);
}

void hide_pins(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (User *user : make_early_inc_range(pin(module.getContext())->users()))
    if (auto *call = cast<CallInst>(user);
        call->getModule() == &module && call->onlyAccessesInaccessibleMemory()) {
      IRBuilder<>(call).CreateIntrinsic(Intrinsic::sideeffect, ArrayRef<Type *>(), {});
      call->eraseFromParent();
    }
}

// What has no address by now is used only by code that no kernel can reach. The back end looks once
// more, and would stop if the assembly led it there.
static void drop_lds_without_address(Module &module) {
  SmallVector<GlobalVariable *> variables(make_pointer_range(module.globals()));
  erase_if(variables, [](const GlobalVariable *each) {
    return each->getAddressSpace() != LDS_ADDRESS_SPACE || each->isDeclaration();
  });
  if (none_of(variables, [](const GlobalVariable *each) { return each->isAbsoluteSymbolRef(); }))
    return;
  for (GlobalVariable *variable : variables)
    if (!variable->isAbsoluteSymbolRef() && variable->hasLocalLinkage()) {
      removeFromUsedLists(module, [&](const Constant *used) { return used == variable; });
      variable->replaceAllUsesWith(PoisonValue::get(variable->getType()));
      variable->eraseFromParent();
    }
}

void restore_pins(Module &module, ModuleAnalysisManager & /*analyses*/) {
  if (!Triple(module.getTargetTriple()).isAMDGCN())
    return;
  drop_lds_without_address(module);
  for (CallInst *call : calls_of(module, "llvm.sideeffect")) {
    IRBuilder<>(call).CreateCall(pin(module.getContext()))->setDoesNotThrow();
    call->eraseFromParent();
  }
}

} // namespace ompwave
