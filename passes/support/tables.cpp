// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// If a load can read one of a few places in a global that is never written, the OpenMPOpt of LLVM
// 20 and 21 gives it the value of the first place:
//
//   (is_odd ? &table[0] : &table[2])->value    =>    table[0].value
//
// It leaves a global alone while llvm.compiler.used lists it.
#include "support/tables.h"

#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace ompwave {

static constexpr bool MISREADS_TABLES = LLVM_VERSION_MAJOR == 20 || LLVM_VERSION_MAJOR == 21;
static constexpr const char *MARK = "ompwave.table";

// OpenMPOpt must see into what describes kernels and constructs, or it can take minutes.
static bool is_openmps_own(const GlobalVariable &global) {
  const auto *record = dyn_cast<StructType>(global.getValueType());
  return global.getName().starts_with("__omp") ||
         (record && record->hasName() && record->getName().starts_with("struct.ident_t"));
}

static bool is_table(const GlobalVariable &global) {
  return global.hasDefinitiveInitializer() && (global.isConstant() || global.hasLocalLinkage()) &&
         isa<ConstantAggregate, ConstantDataSequential>(global.getInitializer()) &&
         !global.getName().starts_with("llvm.") && !is_openmps_own(global);
}

void guard_tables(Module &module, ModuleAnalysisManager &analyses) {
  if (!MISREADS_TABLES)
    return;
  GlobalDCEPass().run(module, analyses);
  SmallVector<GlobalValue *> listed;
  collectUsedGlobalVariables(module, listed, false);
  collectUsedGlobalVariables(module, listed, true);
  SmallVector<GlobalValue *> tables;
  for (GlobalVariable &global : module.globals())
    if (is_table(global) && !is_contained(listed, &global)) {
      global.setMetadata(MARK, MDNode::get(module.getContext(), {}));
      tables.push_back(&global);
    }
  appendToCompilerUsed(module, tables);
}

void release_tables(Module &module, ModuleAnalysisManager &analyses) {
  if (!MISREADS_TABLES)
    return;
  removeFromUsedLists(module, [](const Constant *used) {
    return isa<GlobalVariable>(used) && cast<GlobalVariable>(used)->hasMetadata(MARK);
  });
  for (GlobalVariable &global : module.globals())
    global.setMetadata(MARK, nullptr);
  GlobalDCEPass().run(module, analyses);
}

} // namespace ompwave
