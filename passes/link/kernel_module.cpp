// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A declaration has the name of what it stands for, by which it is found on the way back. Functions
// are moved and not linked, so that they keep the program's debug information.
#include "link/kernel_module.h"

namespace ompwave {

bool is_kernels_own(const GlobalValue &global) {
  StringRef name = global.getName();
  if (!isa<GlobalVariable>(global) || global.isDeclaration())
    return false;
  return global.getAddressSpace() == LDS_ADDRESS_SPACE || name == "__ompwave_never_set" ||
         (name.starts_with("__ompwave_") && name.ends_with("_marker"));
}

static GlobalObject *declare(const GlobalValue &original, Module &module) {
  if (auto *type = dyn_cast<FunctionType>(original.getValueType())) {
    Function *function = Function::Create(type, GlobalValue::ExternalLinkage,
                                          original.getAddressSpace(), original.getName(), &module);
    if (const auto *source = dyn_cast<Function>(&original))
      function->copyAttributesFrom(source);
    return function;
  }
  auto *variable = new GlobalVariable(
      module, original.getValueType(), false, GlobalValue::ExternalLinkage, nullptr,
      original.getName(), nullptr, GlobalValue::NotThreadLocal, original.getAddressSpace());
  if (const auto *source = dyn_cast<GlobalVariable>(&original)) {
    variable->copyAttributesFrom(source);
    variable->setConstant(source->isConstant());
  }
  return variable;
}

static void move_to(GlobalObject &object, Module &module) {
  object.removeFromParent();
  object.setComdat(nullptr);
  if (auto *function = dyn_cast<Function>(&object))
    module.getFunctionList().push_back(function);
  else
    module.insertGlobalVariable(cast<GlobalVariable>(&object));
}

static void move_annotations(Module &from, Module &to, const Function *kernel) {
  NamedMDNode *list = from.getNamedMetadata(ANNOTATIONS);
  if (!list)
    return;
  const SmallVector<MDNode *> all(list->operands());
  list->clearOperands();
  for (MDNode *each : all) {
    bool moves = !kernel || mdconst::dyn_extract_or_null<Function>(each->getOperand(0)) == kernel;
    (moves ? to.getOrInsertNamedMetadata(ANNOTATIONS) : list)->addOperand(each);
  }
}

// The program keeps a declaration, for its lists of what is used.
static void move_out(GlobalObject &object, Module &module) {
  Module &program = *object.getParent();
  move_to(object, module);
  GlobalObject *stand_in = declare(object, program);
  if (auto *function = dyn_cast<Function>(stand_in))
    function->removeFnAttr("kernel");
  object.replaceUsesWithIf(stand_in, [](Use &use) { return isa<Constant>(use.getUser()); });
}

static void define_copy(GlobalValue &original, GlobalObject &copy, bool is_copied,
                        ValueToValueMapTy &values) {
  auto *variable = dyn_cast<GlobalVariable>(&original);
  if (variable && (is_copied || (variable->isConstant() && variable->hasDefinitiveInitializer()))) {
    cast<GlobalVariable>(copy).setInitializer(MapValue(variable->getInitializer(), values));
    copy.setLinkage(GlobalValue::AvailableExternallyLinkage);
  } else if (is_copied) {
    auto &function = cast<Function>(original);
    for (auto [from, to] : zip(function.args(), cast<Function>(copy).args()))
      values[&from] = &to;
    // Within one module, LLVM copies a function's own debug information and no more.
    Module &module = *copy.getParent();
    move_to(copy, *function.getParent());
    SmallVector<ReturnInst *> returns;
    CloneFunctionInto(cast<Function>(&copy), &function, values,
                      CloneFunctionChangeType::GlobalChanges, returns);
    values.MD().clear();
    move_to(copy, module);
    copy.setName(function.getName());
  }
  if (is_copied)
    copy.setLinkage(GlobalValue::InternalLinkage);
}

KernelModule::KernelModule(const Kernel &kernel, const Globals &reached, const Globals &copied)
    : program(*kernel.function->getParent()),
      module(std::make_unique<Module>(kernel.function->getName(), program.getContext())) {
  module->setDataLayout(program.getDataLayout());
  module->setTargetTriple(program.getTargetTriple());
  for (MDNode *flag : program.getModuleFlagsMetadata()->operands())
    module->addModuleFlag(flag);
  move_annotations(program, *module, kernel.function);

  Globals others = reached;
  others.remove(kernel.function);
  others.remove(kernel.environment);
  ValueToValueMapTy values;
  for (GlobalValue *original : others) {
    if (!original->hasName())
      original->setName("ompwave.unnamed");
    values[original] = declare(*original, *module);
  }
  for (GlobalValue *original : others)
    define_copy(*original, *cast<GlobalObject>(values[original]), copied.contains(original),
                values);

  RemapFunction(*kernel.function, values, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges);
  move_out(*kernel.function, *module);
  if (reached.contains(kernel.environment)) {
    kernel.environment->setInitializer(MapValue(kernel.environment->getInitializer(), values));
    move_to(*kernel.environment, *module);
  }
}

SmallVector<std::pair<std::string, GlobalVariable *>> KernelModule::rejoin() {
  SmallVector<std::pair<std::string, GlobalVariable *>> in_lds;
  SmallVector<GlobalObject *> objects(make_pointer_range(module->global_objects()));
  partition(objects, [](GlobalObject *object) { return !object->hasLocalLinkage(); });
  for (GlobalObject *object : objects) {
    GlobalValue *namesake =
        object->hasLocalLinkage() ? nullptr : program.getNamedValue(object->getName());
    if (namesake && object->isDeclarationForLinker()) {
      object->replaceAllUsesWith(namesake);
      continue;
    }
    if (namesake) {
      namesake->replaceAllUsesWith(object);
      namesake->eraseFromParent();
    }
    if (isa<GlobalVariable>(object) && !object->isDeclaration() &&
        object->getAddressSpace() == LDS_ADDRESS_SPACE)
      in_lds.emplace_back(object->getName(), cast<GlobalVariable>(object));
    move_to(*object, program);
  }
  move_annotations(*module, program, nullptr);
  module.reset();
  return in_lds;
}

} // namespace ompwave
