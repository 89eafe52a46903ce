// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// flang gives each dummy argument a type of its own, which says that it overlaps no other. That
// holds within one call. Once two calls are inlined, or one into a loop, LLVM takes it to hold
// between them, and loses what `call step(a(k + 1), a(k))` hands on. The `noalias` of the
// parameters says the same, and survives inlining.
#include "fortran/steps.h"

#include <llvm/IR/MDBuilder.h>

namespace ompwave {

static StringRef name_of(const MDNode &type) {
  const auto *name = dyn_cast<MDString>(type.getOperand(0));
  return name ? name->getString() : "";
}

// The type itself or the nearest above it, whose name starts so.
static MDNode *kind_of(MDNode *type, StringRef prefix) {
  while (type && !name_of(*type).starts_with(prefix))
    type = type->getNumOperands() > 1 ? dyn_cast<MDNode>(type->getOperand(1)) : nullptr;
  return type;
}

// A kernel has the types of the host's procedure around it, and is never inlined.
void forget_types_of_dummies(Function &function) {
  constexpr StringLiteral ROOT = "Flang function root ";
  for (Instruction &access : instructions(function)) {
    const MDNode *tag = access.getMetadata(LLVMContext::MD_tbaa);
    MDNode *dummy = tag ? kind_of(cast<MDNode>(tag->getOperand(1)), "dummy arg data") : nullptr;
    MDNode *data = kind_of(dummy, "any data access");
    const MDNode *root = kind_of(data, ROOT);
    if (root &&
        function.getParent()->getFunction(name_of(*root).drop_front(ROOT.size()).split(' ').first))
      access.setMetadata(LLVMContext::MD_tbaa,
                         MDBuilder(function.getContext()).createTBAAStructTagNode(data, data, 0));
  }
}

} // namespace ompwave
