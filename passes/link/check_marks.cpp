// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An atomic load or store may be an ordinary instruction, and the lanes of a wave meet with none at
// all. So the addresses of these go into sections. Each global array gets a guard behind it.
#include "link/check_marks.h"

#include "support/openmp_ir.h"

#include <llvm/Analysis/Loads.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace ompwave {

constexpr unsigned GLOBAL = 1;
constexpr unsigned CONSTANT = 4;
constexpr uint64_t SMALLEST_GUARD = 64;
constexpr uint64_t LARGEST_GUARD = 1024;

static void mark(Instruction &instruction, StringRef section) {
  instruction.setMetadata(LLVMContext::MD_pcsections,
                          MDBuilder(instruction.getContext()).createPCSections({{section, {}}}));
}

// It takes no room in the code.
static void mark_place_before(Instruction &instruction, StringRef section) {
  IRBuilder<> builder(&instruction);
  const FunctionCallee nothing =
      instruction.getModule()->getOrInsertFunction("llvm.amdgcn.wave.barrier", builder.getVoidTy());
  mark(*builder.CreateCall(nothing), section);
}

static bool is_chosen_from(const Instruction &load) {
  return all_of(load.users(), IsaPred<SelectInst>);
}

// LLVM moves loads to where the program would not have run them: out of a branch, and then it takes
// their type off, or before a choice between addresses.
static bool may_be_speculative(const LoadInst &load) {
  return !load.getFunction()->hasOptNone() &&
         (!load.hasMetadata(LLVMContext::MD_tbaa) || is_chosen_from(load)) &&
         isDereferenceablePointer(load.getPointerOperand(), load.getType(), load.getDataLayout());
}

// The back end makes a load of an update that changes nothing.
static bool looks_ordinary_but_is_atomic(const Instruction &access) {
  if (const auto *update = dyn_cast<AtomicRMWInst>(&access))
    return isa<Constant>(update->getValOperand()) &&
           cast<Constant>(update->getValOperand())->isNullValue();
  return isa<LoadInst, StoreInst>(access) && (access.isAtomic() || access.isVolatile());
}

static void mark_instructions(Function &function) {
  for (Instruction &each : instructions(function)) {
    const StringRef callee = callee_name(each);
    if (looks_ordinary_but_is_atomic(each)) {
      mark(each, "checks_atomics"); // lost if the back end begins with a copy of the address
      mark_place_before(each, "checks_atomics");
    } else if (isa<LoadInst>(each) && may_be_speculative(cast<LoadInst>(each))) {
      mark(each, "checks_guesses");
      const Type *variable = getUnderlyingObject(each.getOperand(0))->getType();
      if (any_of(each.users(), IsaPred<SelectInst>) &&
          variable->getPointerAddressSpace() == LDS_ADDRESS_SPACE)
        mark_place_before(each, "checks_guesses"); // loads that the back end merges lose theirs
    } else if (callee == "llvm.amdgcn.wave.barrier") {
      mark(each, "checks_meetings");
    } else if (callee == "llvm.amdgcn.s.barrier") { // the back end may drop it with its mark
      mark_place_before(each, "checks_barriers");
    }
  }
}

static bool is_users_array(const GlobalVariable &global) {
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
  auto *flag =
      new GlobalVariable(module, one->getType(), true, GlobalValue::PrivateLinkage, one,
                         "checks_marked_flag", nullptr, GlobalValue::NotThreadLocal, GLOBAL);
  flag->setSection("checks_marked");
  kept.push_back(flag);
  appendToUsed(module, kept);
}

} // namespace ompwave
