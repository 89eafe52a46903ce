// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Kernels, their environments, and calls of the runtime.
#include "support/openmp_ir.h"

#include <llvm/IR/ConstantFold.h>

namespace ompwave {

bool is_openmp_device_code(const Module &module) {
  return module.getModuleFlag("openmp-device") != nullptr;
}

StringRef callee_name(const Value &value) {
  const auto *call = dyn_cast<CallBase>(&value);
  const auto *callee = call ? dyn_cast<Function>(call->getCalledOperand()) : nullptr;
  return callee ? callee->getName() : "";
}

SmallVector<CallInst *> calls_of(Function &caller, StringRef prefix) {
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(caller))
    if (isa<CallInst>(instruction) && callee_name(instruction).starts_with(prefix))
      calls.push_back(cast<CallInst>(&instruction));
  return calls;
}

SmallVector<CallInst *> calls_of(Module &module, StringRef prefix) {
  SmallVector<CallInst *> calls;
  for (Function &callee : module)
    if (callee.getName().starts_with(prefix))
      for (Use &use : callee.uses())
        if (auto *call = dyn_cast<CallInst>(use.getUser()); call && call->isCallee(&use))
          calls.push_back(call);
  return calls;
}

CallInst *call_library(IRBuilder<> &builder, StringRef name, Type *result,
                       ArrayRef<Value *> arguments) {
  SmallVector<Type *> types;
  for (Value *argument : arguments)
    types.push_back(argument->getType());
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      name, FunctionType::get(result, types, false));
  auto *function = cast<Function>(callee.getCallee());
  if (function->isDeclaration()) {
    function->setConvergent();
    function->setDoesNotThrow();
    function->addFnAttr("llvm.assume", "omp_no_parallelism"); // for OpenMPOpt
  }
  return builder.CreateCall(callee, arguments);
}

Value *stack_variable(Function &function, Type *type, const Twine &name) {
  IRBuilder<> builder(&*function.getEntryBlock().begin());
  builder.SetCurrentDebugLocation({});
  return builder.CreateAddrSpaceCast(builder.CreateAlloca(type, nullptr, name), builder.getPtrTy());
}

AllocaInst *move_to_stack(CallInst &variable, uint64_t largest) {
  auto *size = dyn_cast<ConstantInt>(variable.getArgOperand(0));
  if (!size || size->getZExtValue() > largest)
    return nullptr;
  Type *bytes = ArrayType::get(Type::getInt8Ty(variable.getContext()), size->getZExtValue());
  Value *place = stack_variable(*variable.getFunction(), bytes, "unshared");
  cast<AllocaInst>(place->stripPointerCasts())
      ->setAlignment(std::max(Align(16), variable.getRetAlign().valueOrOne()));
  for (User *user : make_early_inc_range(variable.users()))
    if (callee_name(*user) == "__kmpc_free_shared" ||
        callee_name(*user) == "__ompwave_free_in_recursion") {
      IRBuilder<>(cast<Instruction>(user)).CreateLifetimeEnd(place->stripPointerCasts());
      cast<Instruction>(user)->eraseFromParent();
    }
  IRBuilder<>(&variable).CreateLifetimeStart(place->stripPointerCasts());
  variable.replaceAllUsesWith(place);
  variable.eraseFromParent();
  return cast<AllocaInst>(place->stripPointerCasts());
}

GlobalVariable *lds_variable(Module &module, Type *type) {
  auto *variable =
      new GlobalVariable(module, type, false, GlobalValue::InternalLinkage, UndefValue::get(type),
                         "ompwave.lds", nullptr, GlobalValue::NotThreadLocal, LDS_ADDRESS_SPACE);
  variable->setAlignment(Align(16));
  return variable;
}

bool reaches_programs_lds(Function &function) {
  SetVector<Value *> constants;
  constants.insert(&function);
  auto note_operands = [&](User &user) {
    for (Value *operand : user.operands())
      if (isa_and_present<GlobalValue, ConstantExpr>(operand))
        constants.insert(operand);
  };
  for (size_t i = 0; i < constants.size(); i++) {
    auto *variable = dyn_cast<GlobalVariable>(constants[i]);
    if (variable && variable->getAddressSpace() == LDS_ADDRESS_SPACE &&
        !variable->getName().starts_with("ompwave.") &&
        !variable->getName().starts_with("__openmp_"))
      return true;
    if (auto *code = dyn_cast<Function>(constants[i]))
      for_each(instructions(*code), note_operands);
    else
      note_operands(*cast<User>(constants[i]));
  }
  return false;
}

GlobalVariable *add_record(Function &kernel, StringRef suffix, Constant *value) {
  auto *record = cast<GlobalVariable>(
      kernel.getParent()->getOrInsertGlobal((kernel.getName() + suffix).str(), value->getType()));
  record->setConstant(true);
  record->setInitializer(value);
  record->setLinkage(GlobalValue::WeakODRLinkage);
  record->setVisibility(GlobalValue::ProtectedVisibility);
  return record;
}

void copy_annotations(Function &from, Function &to) {
  NamedMDNode *list = from.getParent()->getNamedMetadata(ANNOTATIONS);
  if (!list)
    return;
  for (MDNode *each : SmallVector<MDNode *>(list->operands()))
    if (mdconst::dyn_extract_or_null<Function>(each->getOperand(0)) == &from) {
      SmallVector<Metadata *> operands(each->operands());
      operands[0] = ValueAsMetadata::get(&to);
      list->addOperand(MDNode::get(to.getContext(), operands));
    }
}

uint32_t wave_size_of(const Function &function) {
  return function.getFnAttribute("target-cpu").getValueAsString().starts_with("gfx9") ? 64 : 32;
}

// deviceRTL/CMakeLists.txt sets the attribute.
bool is_runtime_function(const Function &function) {
  return function.hasFnAttribute("ompwave-runtime");
}

bool is_construct_part(const Function &function) {
  StringRef name = function.getName();
  return name.contains("omp_outlined") || name.contains(".omp.") ||
         any_of(ArrayRef<StringRef>{".omp_", "_omp_", "__omp_", ".red_", "ompwave."},
                [&](StringRef prefix) { return name.starts_with(prefix); });
}

bool is_fork(const Value &value) {
  return callee_name(value) == "__kmpc_parallel_51" || callee_name(value) == "__kmpc_parallel_60";
}

SmallVector<CallInst *> forks_in(Function &function) {
  SmallVector<CallInst *> forks = calls_of(function, "__kmpc_parallel_");
  erase_if(forks, [](const CallInst *call) { return !is_fork(*call); });
  return forks;
}

SmallVector<Value *> stored_list(Value &list, Instruction &user) {
  auto *array = dyn_cast<AllocaInst>(list.stripPointerCasts());
  if (!array || !array->getAllocatedType()->isArrayTy())
    return {};
  const DataLayout &layout = user.getDataLayout();
  SmallVector<Value *> values(array->getAllocatedType()->getArrayNumElements());
  for (Instruction &before : make_range(user.getParent()->begin(), user.getIterator())) {
    auto *store = dyn_cast<StoreInst>(&before);
    int64_t offset = 0;
    if (store &&
        GetPointerBaseWithConstantOffset(store->getPointerOperand(), offset, layout) == array)
      values[offset / layout.getPointerSize()] = store->getValueOperand();
  }
  return is_contained(values, nullptr) ? SmallVector<Value *>() : values;
}

int64_t Kernel::get(Setting setting) const {
  const Constant *settings = environment->getInitializer()->getAggregateElement(0U);
  return cast<ConstantInt>(settings->getAggregateElement(static_cast<unsigned>(setting)))
      ->getSExtValue();
}

void Kernel::set(Setting setting, int64_t value) const {
  const unsigned path[] = {0, static_cast<unsigned>(setting)};
  Constant *old = environment->getInitializer();
  Type *type = ExtractValueInst::getIndexedType(old->getType(), path);
  environment->setInitializer(
      ConstantFoldInsertValueInstruction(old, ConstantInt::getSigned(type, value), path));
}

SmallVector<Function *> kernel_functions(Module &module) {
  SmallVector<Function *> kernels;
  for (Function &function : module)
    if (!function.isDeclaration() && function.hasFnAttribute("kernel"))
      kernels.push_back(&function);
  return kernels;
}

SmallVector<Kernel> kernels_of(Module &module) {
  SmallVector<Kernel> kernels;
  for (CallInst *init : calls_of(module, "__kmpc_target_init")) {
    auto *environment = dyn_cast<GlobalVariable>(init->getArgOperand(0)->stripPointerCasts());
    if (environment && environment->hasInitializer())
      kernels.push_back({init->getFunction(), init, environment});
  }
  return kernels;
}

} // namespace ompwave
