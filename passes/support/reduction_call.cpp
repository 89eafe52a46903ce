// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds the parts of a reduction from the runtime's call.
#include "support/reduction_call.h"

#include <llvm/Analysis/CFG.h>

namespace ompwave {

using namespace PatternMatch;

enum { PARALLEL_LIST = 2, TEAMS_LIST = 4 }; // the shuffle function follows the list

static Function *combiner_behind(Value &shuffle) {
  auto *function = dyn_cast<Function>(shuffle.stripPointerCasts());
  if (function)
    for (CallInst *call : calls_of(*function, ""))
      if (callee_name(*call).contains("omp$reduction$reduction_func"))
        return call->getCalledFunction();
  return nullptr;
}

std::optional<ReductionCall> ReductionCall::of(CallInst &call) {
  if (callee_name(call) != TEAMS_REDUCE && callee_name(call) != PARALLEL_REDUCE)
    return std::nullopt;
  Use *list =
      &call.getArgOperandUse(callee_name(call) == TEAMS_REDUCE ? TEAMS_LIST : PARALLEL_LIST);
  Use *shuffle = &call.getArgOperandUse(list->getOperandNo() + 1);
  ReductionCall found = {
      &call,   list,   shuffle, stored_list(**list, call), combiner_behind(**shuffle),
      nullptr, nullptr};
  Value *test = nullptr;
  if (found.entries.empty() || !found.combiner ||
      !match(call.getParent()->getTerminator(), m_Br(m_Value(test), found.then, found.done)) ||
      !match(test, m_SpecificICmp(ICmpInst::ICMP_EQ, m_Specific(&call), m_One())))
    return std::nullopt;
  return found;
}

// Whether a function of the program gets the private copy after the reduction.
static bool is_destroyed(Value *entry, const ReductionCall &reduction) {
  SetVector<Value *> pointers;
  pointers.insert(entry->stripPointerCasts());
  for (size_t i = 0; i < pointers.size(); i++)
    for (User *user : pointers[i]->users())
      if (isa<AddrSpaceCastInst, GetElementPtrInst, PHINode>(user))
        pointers.insert(user);
      else if (auto *call = dyn_cast<CallInst>(user);
               call && !isa<IntrinsicInst>(call) && !callee_name(*call).starts_with("__kmpc_") &&
               !callee_name(*call).starts_with("__ompwave_") &&
               call->getFunction() == reduction.call->getFunction() &&
               isPotentiallyReachable(reduction.done, call->getParent()))
        return true;
  return false;
}

bool ReductionCall::has_destructor() const {
  return any_of(entries, [&](Value *entry) { return is_destroyed(entry, *this); });
}

} // namespace ompwave
