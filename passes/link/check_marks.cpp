// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An atomic load or store may be an ordinary instruction, and the lanes of a wave meet with none at
// all. So the addresses of these go into sections. Each global array gets a guard behind it.
#include "link/check_marks.h"

#include "support/openmp_ir.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace ompwave {

constexpr uint64_t SMALLEST_GUARD = 64;
constexpr uint64_t LARGEST_GUARD = 1024;

static void mark(Instruction &instruction, StringRef section) {
  instruction.setMetadata(LLVMContext::MD_pcsections,
                          MDBuilder(instruction.getContext()).createPCSections({{section, {}}}));
}

static void mark_instructions(Function &function) {
  for (Instruction &each : instructions(function)) {
    const StringRef callee = callee_name(each);
    if (isa<LoadInst, StoreInst, AtomicRMWInst>(each) && (each.isAtomic() || each.isVolatile())) {
      mark(each, "checks_atomics");
    } else if (callee == "llvm.amdgcn.wave.barrier") {
      mark(each, "checks_meetings");
    } else if (callee == "llvm.amdgcn.s.barrier") { // the back end may drop it with its mark
      IRBuilder<> builder(&each);
      const FunctionCallee meeting = function.getParent()->getOrInsertFunction(
          "llvm.amdgcn.wave.barrier", builder.getVoidTy());
      mark(*builder.CreateCall(meeting), "checks_barriers");
    }
  }
}

static bool is_users_array(const GlobalVariable &global) {
  constexpr unsigned GLOBAL = 1;
  constexpr unsigned CONSTANT = 4;
  return global.hasInitializer() && global.getValueType()->isAggregateType() &&
         (global.getAddressSpace() == GLOBAL || global.getAddressSpace() == CONSTANT) &&
         !global.hasSection() && !global.hasPrivateLinkage() &&
         !global.getName().starts_with("__omp") && !global.getName().starts_with("llvm.");
}

// It has the same kind of contents, so that it goes to the same section.
static GlobalVariable *add_guard(GlobalVariable &array) {
  Module &module = *array.getParent();
  const uint64_t size = module.getDataLayout().getTypeAllocSize(array.getValueType());
  const SmallVector<uint8_t> bytes(std::clamp(size, SMALLEST_GUARD, LARGEST_GUARD),
                                   array.getInitializer()->isNullValue() ? 0 : 1);
  Constant *contents = ConstantDataArray::get(module.getContext(), bytes);
  auto *guard = new GlobalVariable(module, contents->getType(), array.isConstant(),
                                   GlobalValue::InternalLinkage, contents, "__guard", nullptr,
                                   GlobalValue::NotThreadLocal, array.getAddressSpace());
  module.removeGlobalVariable(guard);
  module.insertGlobalVariable(std::next(array.getIterator()), guard);
  guard->setAlignment(Align(1));
  return guard;
}

void mark_for_checks(Module &module, ModuleAnalysisManager & /*analyses*/) {
  if (!Triple(module.getTargetTriple()).isAMDGCN())
    return;
  for (Function &function : module)
    mark_instructions(function);
  SmallVector<GlobalValue *> kept;
  for (GlobalVariable &global : make_early_inc_range(module.globals()))
    if (is_users_array(global))
      kept.push_back(add_guard(global));
  Constant *one = ConstantInt::get(Type::getInt8Ty(module.getContext()), 1);
  auto *flag = new GlobalVariable(module, one->getType(), true, GlobalValue::PrivateLinkage, one,
                                  "checks_marked_flag", nullptr, GlobalValue::NotThreadLocal, 1);
  flag->setSection("checks_marked");
  kept.push_back(flag);
  appendToUsed(module, kept);
}

} // namespace ompwave
