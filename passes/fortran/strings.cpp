// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// flang hands a kernel a short string, or one of run-time length, by value; but only its first
// character. Here the host passes the address of a private copy, and notes that for the device.
#include "fortran/list_items.h"

namespace ompwave {

using namespace PatternMatch;

// Each note has a kernel's name and the number of a parameter.
constexpr StringLiteral STRING_NOTES = "ompwave.strings";

// A value becomes a pointer by way of a variable. Null if it is all of the item.
static Value *cut_string(const ListItem &item) {
  const auto *pointer = item.type & MAP_LITERAL ? dyn_cast<LoadInst>(item.base) : nullptr;
  const auto *store = pointer ? dyn_cast_or_null<StoreInst>(pointer->getPrevNode()) : nullptr;
  auto *first = store ? dyn_cast<LoadInst>(store->getOperand(0)) : nullptr;
  if (!first || !first->getType()->isIntegerTy() ||
      match(item.size, m_SpecificInt(first->getDataLayout().getTypeStoreSize(first->getType()))))
    return nullptr;
  return first->getPointerOperand();
}

void pass_whole_strings(ItemList &list) {
  IRBuilder<> builder(list.end);
  LLVMContext &context = builder.getContext();
  unsigned parameter = 0; // that is the launch environment
  for (ListItem &item : list.items) {
    parameter += item.type & MAP_KERNEL_ARGUMENT ? 1 : 0;
    Value *string = cut_string(item);
    if (!string)
      continue;
    item.base = item.begin = string;
    item.type = (item.type & ~MAP_LITERAL) | MAP_TO | MAP_IS_PRIVATE;
    list.write();
    list.end->getModule()
        ->getOrInsertNamedMetadata(STRING_NOTES)
        ->addOperand(MDNode::get(context, {MDString::get(context, list.kernel),
                                           ConstantAsMetadata::get(builder.getInt32(parameter))}));
  }
}

// The kernel stores the parameter in a variable, which it then takes for the string.
void take_whole_strings(Module &module, Module &host) {
  for (const MDNode *note : host.getOrInsertNamedMetadata(STRING_NOTES)->operands()) {
    Function *kernel = module.getFunction(cast<MDString>(note->getOperand(0))->getString());
    if (!kernel)
      continue;
    Argument *string =
        kernel->getArg(mdconst::extract<ConstantInt>(note->getOperand(1))->getZExtValue());
    auto *store = cast<StoreInst>(string->user_back());
    Value *variable = store->getPointerOperand();
    store->eraseFromParent();
    variable->replaceAllUsesWith(string);
  }
}

} // namespace ompwave
