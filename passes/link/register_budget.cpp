// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// With no budget, NVIDIA's assembler goes wrong both ways. It saves registers in a loop until each
// load waits for the one before, and gives a long kernel so many that few waves fit. What a budget
// costs is known only after the assembler has run, so a kernel is assembled with one and without,
// and the host chooses: see libomptarget/images/kernel.c.
#include "link/register_budget.h"

#include "support/grid_share.h"

#include <llvm/ADT/StringExtras.h>

namespace ompwave {

constexpr unsigned LONGEST_SHORT_KERNEL = 400;
constexpr int FEWEST_LOADS = 4;
constexpr unsigned SHORT_KERNELS_BUDGET = 40, LONG_KERNELS_BUDGET = 128;

static bool takes_address_of_function(Function &kernel) {
  SetVector<const Value *> reached;
  for (const Instruction &each : instructions(kernel))
    for (const Use &operand : each.operands())
      if (isa<Constant>(operand) &&
          !(isa<CallBase>(each) && cast<CallBase>(each).isCallee(&operand)))
        reached.insert(operand);
  for (size_t i = 0; i < reached.size(); i++) {
    const auto *constant = cast<Constant>(reached[i]);
    if (isa<Function>(constant))
      return true;
    reached.insert(constant->value_op_begin(), constant->value_op_end());
  }
  return false;
}

// A callee has one count of registers for all kernels, and the link fails if that is above a
// budget. Those of the vendor's mathematical library are far below that of a long kernel.
static bool calls_only(Function &kernel, ArrayRef<StringRef> prefixes) {
  return all_of(instructions(kernel), [&](const Instruction &each) {
    return !isa<CallBase>(each) || cast<CallBase>(each).isInlineAsm() ||
           any_of(prefixes, [&](StringRef start) { return callee_name(each).starts_with(start); });
  });
}

static void set_budget(Function &kernel, unsigned registers) {
#if LLVM_VERSION_MAJOR < 21
  LLVMContext &context = kernel.getContext();
  Constant *most = ConstantInt::get(Type::getInt32Ty(context), registers);
  kernel.getParent()
      ->getOrInsertNamedMetadata(ANNOTATIONS)
      ->addOperand(
          MDNode::get(context, {ValueAsMetadata::get(&kernel), MDString::get(context, "maxnreg"),
                                ValueAsMetadata::get(most)}));
#else
  kernel.addFnAttr("nvvm.maxnreg", utostr(registers));
#endif
}

static void add_twin(Function &kernel, unsigned registers) {
  ValueToValueMapTy values;
  Function *twin = CloneFunction(&kernel, values);
  twin->setName(kernel.getName() + KERNEL_BUDGETED_SUFFIX);
  copy_annotations(kernel, *twin);
  set_budget(*twin, registers);
  add_shape(kernel, SHAPE_HAS_BUDGETED_TWIN);
}

void budget_registers(Module &module, ModuleAnalysisManager & /*analyses*/) {
  if (!Triple(module.getTargetTriple()).isNVPTX())
    return;
  for (Function *kernel : kernel_functions(module)) {
    // The assembler then counts every function whose address is taken as a callee.
    if (kernel->hasOptNone() || takes_address_of_function(*kernel))
      continue;
    if (kernel->getInstructionCount() > LONGEST_SHORT_KERNEL) {
      if (calls_only(*kernel, {"llvm.", "__internal_", "__nv_"}))
        add_twin(*kernel, LONG_KERNELS_BUDGET);
    } else if (calls_only(*kernel, {"llvm."}) &&
               count_if(instructions(*kernel), [](const Instruction &each) {
                 return isa<LoadInst>(each);
               }) >= FEWEST_LOADS) {
      add_twin(*kernel, SHORT_KERNELS_BUDGET);
    }
  }
}

} // namespace ompwave
