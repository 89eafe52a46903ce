// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps faults of AMD's back end away.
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

static bool stack_counts_waves(const Function &function) {
  const StringRef chip = function.getFnAttribute("target-cpu").getValueAsString();
  return chip.starts_with("gfx90") || chip.starts_with("gfx10") || chip == "gfx9-generic";
}

// Where a chip's stack pointer counts the bytes of a whole wave, LLVM 22 gives that count as the
// address of an array of run-time length. The stack grows upwards, so the array starts at the
// height that llvm.stacksave reports before it.
static void address_by_stack_height(AllocaInst &array) {
  IRBuilder<> builder(&array);
  const auto mask = static_cast<uint32_t>(array.getAlign().value() - 1);
  Value *height = builder.CreatePtrToInt(builder.CreateStackSave(), builder.getInt32Ty());
  Value *start = builder.CreateAnd(builder.CreateAdd(height, builder.getInt32(mask)), ~mask);
  array.replaceAllUsesWith(builder.CreateIntToPtr(start, array.getType()));
  // The back end must still make room for it.
  builder.SetInsertPoint(array.getNextNode());
  auto *type = FunctionType::get(builder.getVoidTy(), array.getType(), false);
  builder.CreateCall(InlineAsm::get(type, "", "v", true), &array);
}

static void repair_stack_addresses(Function &function) {
  SmallVector<AllocaInst *> arrays;
  for (Instruction &each : instructions(function)) {
    if (auto *array = dyn_cast<AllocaInst>(&each); array && !array->isStaticAlloca())
      arrays.push_back(array);
    if (auto *element = dyn_cast<GetElementPtrInst>(&each);
        element && !function.hasFnAttribute("kernel"))
      hide_stack_address(*element);
  }
  if (stack_counts_waves(function))
    for (AllocaInst *array : arrays)
      address_by_stack_height(*array);
}

// LLVM 19 crashes on a function whose last call goes with the dead code that the back end removes.
// Where objects of -O0 meet an optimised link, the optimiser must get to that code first.
void repair_unoptimised_code(Module &module, ModuleAnalysisManager & /*analyses*/) {
  if (LLVM_VERSION_MAJOR == 19 && Triple(module.getTargetTriple()).isAMDGCN())
    for (Function &function : module)
      function.removeFnAttr(Attribute::OptimizeNone);
}

void repair_amd_back_end(Module &module, ModuleAnalysisManager & /*analyses*/) {
  if (!Triple(module.getTargetTriple()).isAMDGCN())
    return;
  for (Function &function : module) {
    // With this attribute, the mask of active lanes is restored in a way that suits only the
    // register allocator of -O0. The other one, which the link uses, copies a register while lanes
    // are off.
    function.removeFnAttr(Attribute::OptimizeNone);
    if (LLVM_VERSION_MAJOR > 19)
      repair_stack_addresses(function);
  }
}

} // namespace ompwave
