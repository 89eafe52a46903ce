// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A region takes a scalar `declare target` variable by value, but uses the global itself. Only a
// reduction or lastprivate clause of a construct inside it gets that copy, and so its result is
// lost.
//
//   region(int total) {                       region(int) {
//     for ... reduction(+ : own)      =>        for ... reduction(+ : own)
//     total += own;                             ::total += own;
#include "repair/address_flow.h"
#include "repair/callees.h"
#include "repair/repairs.h"
#include "support/reduction_call.h"
#include "support/remarks.h"

namespace ompwave {

using namespace PatternMatch;

static SmallVector<StoreInst *> stores_to(Value &slot) {
  SmallVector<StoreInst *> stores;
  for (User *user : slot.users())
    if (auto *store = dyn_cast<StoreInst>(user); store && store->getPointerOperand() == &slot)
      stores.push_back(store);
  return stores;
}

// The global whose value clang has passed on, through stack slots and the functions that it
// outlined.
static GlobalVariable *global_behind(Value *value) {
  if (auto *number = dyn_cast<CastInst>(value))
    return global_behind(number->getOperand(0));
  if (auto *load = dyn_cast<LoadInst>(value)) {
    Value *place = load->getPointerOperand();
    const SmallVector<StoreInst *> stores = isa<AllocaInst>(place->stripPointerCasts())
                                                ? stores_to(*place)
                                                : SmallVector<StoreInst *>();
    const bool is_passed_on = stores.size() == 1 && stores[0]->getParent() == load->getParent() &&
                              stores[0]->comesBefore(load);
    return is_passed_on ? global_behind(stores[0]->getValueOperand())
                        : dyn_cast<GlobalVariable>(place->stripPointerCasts());
  }
  auto *parameter = dyn_cast<Argument>(value);
  Value *argument = parameter ? argument_for(*parameter) : nullptr;
  return argument ? global_behind(argument) : nullptr;
}

// Whether it runs only for the thread that has a reduction's result, or that ran the last
// iteration.
static bool ends_construct(Instruction *write) {
  Function &function = *write->getFunction();
  const DominatorTree dominators(function);
  auto is_last_flag = [](const Value *flag) {
    return any_of(flag->users(),
                  [](const User *user) { return callee_name(*user).starts_with("__kmpc_"); });
  };
  for (BasicBlock &block : function) {
    Value *tested = nullptr;
    BasicBlock *then = nullptr;
    auto *branch = dyn_cast<BranchInst>(block.getTerminator());
    if (branch && branch->isConditional() && isa<ICmpInst>(branch->getCondition())) {
      tested = cast<User>(branch->getCondition())->getOperand(0);
      then = branch->getSuccessor(0);
    }
    if (tested && dominators.dominates(then, write->getParent()) &&
        (callee_name(*tested).starts_with(ANY_REDUCE) ||
         (isa<LoadInst>(tested) && is_last_flag(getLoadStorePointerOperand(tested)) &&
          match(cast<User>(branch->getCondition())->getOperand(1), m_Zero()))))
      return true;
  }
  return false;
}

void repair_captured_globals(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (Function &function : module) {
    if (!is_construct_part(function))
      continue;
    for (Argument &parameter : function.args()) {
      auto *first = parameter.hasOneUse() ? dyn_cast<StoreInst>(parameter.user_back()) : nullptr;
      GlobalVariable *global = first ? global_behind(&parameter) : nullptr;
      if (!global || first->getValueOperand() != &parameter)
        continue;
      Value *copy = first->getPointerOperand();
      Instructions writes = follow_address(*copy->stripPointerCasts()).writes;
      writes.remove(first);
      // A firstprivate variable is passed in the same way, but then the global is never named.
      const bool is_named = any_of(instructions(function), [&](const Instruction &each) {
        const Value *place = getLoadStorePointerOperand(&each);
        return place && place->stripPointerCasts() == global;
      });
      if (!is_named && (writes.empty() || !all_of(writes, ends_construct)))
        continue;
      remark(writes.empty() ? *first : *writes.front(),
             "this construct now uses a `declare target` variable, and not a copy");
      copy->replaceUsesWithIf(ConstantExpr::getPointerCast(global, copy->getType()), [&](Use &use) {
        return use.getUser() != first && !cast<Instruction>(use.getUser())->isLifetimeStartOrEnd();
      });
    }
  }
}

} // namespace ompwave
