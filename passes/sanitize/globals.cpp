// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The name goes to the whole, and a table tells the host where in that the variable is.
//
//   int table[10];     =>     struct { char before[512]; int table[10]; char after[512]; } table;
#include "sanitize/globals.h"

#include "ompwave/sanitizer_abi.h"
#include "sanitize/request.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace ompwave {

constexpr StringLiteral GUARDED = "ompwave-guarded"; // its value is the name for reports

bool is_guarded(const GlobalVariable &variable) { return variable.hasAttribute(GUARDED); }

// What the compiler and its libraries define has a reserved name, or is private.
static bool is_programs(const GlobalVariable &variable) {
  const StringRef name = variable.getName();
  return !variable.hasPrivateLinkage() && !name.ends_with("_decl_tgt_ref_ptr") &&
         !name.ends_with("$ref") &&
         none_of(ArrayRef<StringRef>{"__", ".", "llvm.", "_ZT", "_ZGV", "_gomp_", "_openmp_"},
                 [&](StringRef prefix) { return name.starts_with(prefix); });
}

// NVIDIA's constants are in a bank of their own.
static bool is_in_global_memory(const GlobalVariable &variable) {
  enum : uint8_t { GLOBAL = 1, CONSTANT = 4 };
  return variable.getAddressSpace() <= GLOBAL ||
         (variable.getAddressSpace() == CONSTANT &&
          Triple(variable.getParent()->getTargetTriple()).isAMDGCN());
}

static std::string name_of(const GlobalVariable &variable) {
  SmallVector<DIGlobalVariableExpression *> described;
  variable.getDebugInfo(described);
  return described.empty() ? demangle(variable.getName())
                           : described.front()->getVariable()->getName().str();
}

void choose_guarded_globals(Module &module, ModuleAnalysisManager & /*analyses*/) {
  if (!is_sanitized(module))
    return;
  for (GlobalVariable &variable : module.globals())
    if (!variable.isDeclarationForLinker() && !variable.hasSection() && is_programs(variable) &&
        is_in_global_memory(variable) &&
        !(variable.hasSanitizerMetadata() && variable.getSanitizerMetadata().NoAddress))
      variable.addAttribute(GUARDED, name_of(variable));
}

static GlobalVariable *pad(GlobalVariable &variable, uint64_t size, uint64_t zone) {
  Module &module = *variable.getParent();
  IRBuilder<> builder(module.getContext());
  Constant *value = variable.getInitializer();
  auto padding = [&](uint64_t bytes) -> Constant * {
    Type *type = ArrayType::get(builder.getInt8Ty(), bytes);
    return isa<UndefValue>(value) ? UndefValue::get(type) : Constant::getNullValue(type);
  };
  // PTX can put an address only into a variable that is made of words.
  Constant *whole = ConstantStruct::getAnon(
      {padding(zone), value, padding(zone + offsetToAlignment(size, Align(8)))}, true);
  auto *padded = new GlobalVariable(module, whole->getType(), variable.isConstant(),
                                    variable.getLinkage(), whole, "", &variable,
                                    GlobalValue::NotThreadLocal, variable.getAddressSpace());
  padded->copyAttributesFrom(&variable);
  padded->copyMetadata(&variable, zone);
  padded->setComdat(variable.getComdat());
  padded->setAlignment(std::max(module.getDataLayout().getPreferredAlign(&variable), Align(8)));
  padded->takeName(&variable);
  // An element of these lists must be a whole variable.
  bool is_listed = false;
  removeFromUsedLists(module, [&](const Constant *each) {
    is_listed |= each == &variable;
    return each == &variable;
  });
  if (is_listed)
    appendToCompilerUsed(module, {padded});
  variable.replaceAllUsesWith(
      ConstantExpr::getGetElementPtr(builder.getInt8Ty(), padded, builder.getInt64(zone)));
  variable.eraseFromParent();
  return padded;
}

// As struct guarded_global.
static Constant *table_row(LLVMContext &context, Constant *symbol, uint64_t zone, uint64_t size,
                           StringRef name) {
  IRBuilder<> builder(context);
  std::string text = name.take_front(sizeof(guarded_global::name) - 1).str();
  text.resize(sizeof(guarded_global::name));
  return ConstantStruct::getAnon(
      {ConstantExpr::getPointerBitCastOrAddrSpaceCast(symbol, builder.getPtrTy()),
       builder.getInt64(zone), builder.getInt64(size),
       ConstantDataArray::getString(context, text, false)});
}

void pad_guarded_globals(Module &module, ModuleAnalysisManager & /*analyses*/) {
  if (!is_sanitized(module) || module.getNamedGlobal(GUARDED_GLOBALS_SYMBOL))
    return;
  LLVMContext &context = module.getContext();
  const DataLayout &layout = module.getDataLayout();
  SmallVector<GlobalVariable *> variables(make_pointer_range(module.globals()));
  erase_if(variables, [](const GlobalVariable *variable) {
    return !is_guarded(*variable) || variable->isDeclarationForLinker();
  });
  SmallVector<Constant *> rows;
  for (GlobalVariable *variable : variables) {
    const uint64_t size = layout.getTypeAllocSize(variable->getValueType());
    const uint64_t zone = std::max(red_zone_for(size), layout.getPreferredAlign(variable).value());
    GlobalVariable *padded = pad(*variable, size, zone);
    rows.push_back(
        table_row(context, padded, zone, size, padded->getAttribute(GUARDED).getValueAsString()));
  }
  rows.push_back(
      table_row(context, Constant::getNullValue(PointerType::getUnqual(context)), 0, 0, ""));
  auto *type = ArrayType::get(rows.front()->getType(), rows.size());
  auto *table = new GlobalVariable(module, type, true, GlobalValue::WeakODRLinkage,
                                   ConstantArray::get(type, rows), GUARDED_GLOBALS_SYMBOL, nullptr,
                                   GlobalValue::NotThreadLocal, 1);
  table->setVisibility(GlobalValue::ProtectedVisibility);
}

} // namespace ompwave
