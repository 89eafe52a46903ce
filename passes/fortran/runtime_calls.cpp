// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The calls that flang makes with other arguments than clang's, which the library expects.
#include "fortran/steps.h"

namespace ompwave {

enum { COPYPRIVATE_SIZE = 2, COPYPRIVATE_LIST, COPYPRIVATE_FUNCTION };

// For AMD, an atomic on a complex number passes addresses in the stack's own form.
static void pass_plain_pointers(CallInst &call) {
  IRBuilder<> builder(&call);
  SmallVector<Value *> arguments(call.args());
  for (Value *&argument : arguments)
    if (argument->getType()->isPointerTy())
      argument = builder.CreateAddrSpaceCast(argument, builder.getPtrTy());
  call.replaceAllUsesWith(
      call_library(builder, callee_name(call).drop_back(), call.getType(), arguments));
  call.eraseFromParent();
}

static Function *copy_through_lists(Function &copy) {
  Function *adapter = Function::Create(copy.getFunctionType(), GlobalValue::InternalLinkage,
                                       "ompwave.copy", copy.getParent());
  adapter->addFnAttrs(AttrBuilder(copy.getContext(), copy.getAttributes().getFnAttrs()));
  IRBuilder<> builder(BasicBlock::Create(copy.getContext(), "", adapter));
  builder.CreateCall(&copy, {builder.CreateLoad(builder.getPtrTy(), adapter->getArg(0)),
                             builder.CreateLoad(builder.getPtrTy(), adapter->getArg(1))});
  builder.CreateRetVoid();
  return adapter;
}

// flang passes one variable, where clang passes a list of them.
static void pass_list(CallInst &call) {
  IRBuilder<> builder(&call);
  Value *list = stack_variable(*call.getFunction(), builder.getPtrTy(), "list");
  builder.CreateStore(call.getArgOperand(COPYPRIVATE_LIST), list);
  call.setArgOperand(COPYPRIVATE_LIST, list);
  call.setArgOperand(COPYPRIVATE_SIZE, builder.getInt64(call.getDataLayout().getPointerSize()));
  call.setArgOperand(COPYPRIVATE_FUNCTION,
                     copy_through_lists(*cast<Function>(call.getArgOperand(COPYPRIVATE_FUNCTION))));
}

void repair_runtime_calls(Module &module) {
  // The declarations have the same wrong types, so they give up their names.
  for (Function &function : module)
    if (function.isDeclaration() && function.getName().starts_with("__atomic_"))
      function.setName(function.getName() + ".");
  for (CallInst *call : calls_of(module, "__atomic_"))
    pass_plain_pointers(*call);
  for (CallInst *call : calls_of(module, COPYPRIVATE))
    pass_list(*call);
}

} // namespace ompwave
