// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A walk over uses that ignores their order, and so may find more than can happen, but never less.
#include "repair/address_flow.h"

#include "repair/callees.h"

namespace ompwave {
namespace {

// How a pointer leads to the variable. Empty: it points into it. Otherwise the memory at the first
// offset from it holds a pointer, of which the rest says the same.
using Route = SmallVector<int64_t, 2>;
constexpr int64_t ANY_OFFSET = INT64_MIN;

// Only a pointer that a loop moves, or that holds itself, has more.
constexpr size_t MOST_ROUTES = 16;

// The first parameters of a region's body are the thread's numbers.
constexpr unsigned FIRST_CAPTURE = 2;

Route moved(Route route, std::optional<int64_t> distance) {
  if (!route.empty() && route[0] != ANY_OFFSET)
    route[0] = distance ? route[0] + *distance : ANY_OFFSET;
  return route;
}

class Walk {
public:
  Walk(Value &variable, const DataLayout &layout) : variable(variable), layout(layout) {}

  AddressFlow run() {
    routes[&variable].emplace_back();
    pending.emplace_back(&variable, Route());
    while (!pending.empty()) {
      auto [pointer, route] = pending.pop_back_val();
      for (Use &use : pointer->uses())
        follow(use, route);
    }
    return flow;
  }

private:
  void note(Value &pointer, const Route &route, Instruction &source) {
    SmallVector<Route, 1> &known = routes[&pointer];
    if (is_contained(known, route))
      return;
    if (known.size() == MOST_ROUTES) {
      flow.escapes.insert(&source);
      return;
    }
    known.push_back(route);
    pending.emplace_back(&pointer, route);
  }

  // `place` comes to lead to the variable. All pointers to a stack slot are found from its alloca.
  void note_holder(Value &place, const Route &route, Instruction &source) {
    auto *slot = dyn_cast<AllocaInst>(getUnderlyingObject(&place, 0));
    if (slot)
      note(*slot, moved(route, place.getPointerOffsetFrom(slot, layout)), source);
    else
      flow.escapes.insert(&source);
  }

  void follow(Use &use, const Route &route) {
    auto &user = *cast<Instruction>(use.getUser());
    if (auto *element = dyn_cast<GetElementPtrInst>(&user)) {
      note(user, moved(route, element->getPointerOperand()->getPointerOffsetFrom(element, layout)),
           user);
    } else if (isa<AddrSpaceCastInst, PHINode, SelectInst>(user)) {
      flow.is_used_as_stack |= route.empty() && user.getType()->getPointerAddressSpace() != 0;
      note(user, route, user);
    } else if (auto *load = dyn_cast<LoadInst>(&user)) {
      follow_load(*load, route);
    } else if (auto *store = dyn_cast<StoreInst>(&user)) {
      follow_store(*store, use, route);
    } else if (auto *call = dyn_cast<CallBase>(&user)) {
      follow_call(*call, use, route);
    } else if (isa<ReturnInst>(user)) {
      follow_return(user, route);
    } else if (user.isAtomic() && use.getOperandNo() == 0 && route.empty()) {
      note_update(user);
    } else if (!is_comparison(user)) {
      flow.escapes.insert(&user);
    }
  }

  static bool is_comparison(const Instruction &user) {
    using namespace PatternMatch;
    return isa<ICmpInst>(user) ||
           (isa<PtrToIntInst>(user) && all_of(user.users(), [](const User *difference) {
              return match(difference, m_Sub(m_Value(), m_Value()));
            }));
  }

  void note_update(Instruction &user) {
    flow.reads.insert(&user);
    flow.writes.insert(&user);
  }

  static bool may_hold_within(const Route &route, uint64_t size) {
    return route[0] == ANY_OFFSET || static_cast<uint64_t>(route[0]) < size;
  }

  void follow_load(LoadInst &load, const Route &route) {
    if (route.empty()) {
      flow.reads.insert(&load);
    } else if (may_hold_within(route, layout.getTypeStoreSize(load.getType()))) {
      if (load.getType()->isPointerTy())
        note(load, Route(drop_begin(route)), load);
      else
        flow.escapes.insert(&load);
    }
  }

  void follow_store(StoreInst &store, const Use &use, Route route) {
    if (use.getOperandNo() != StoreInst::getPointerOperandIndex()) {
      route.insert(route.begin(), 0);
      note_holder(*store.getPointerOperand(), route, store);
    } else if (route.empty()) {
      flow.writes.insert(&store);
      const auto *slot = dyn_cast<AllocaInst>(&variable);
      if (slot && !slot->isArrayAllocation() && is_only_the_variable(*use.get()) &&
          store.getValueOperand()->getType() == slot->getAllocatedType())
        flow.overwrites.insert(&store);
    }
  }

  // A pointer that may be the variable's address is sure to be if it is a region's capture.
  static bool is_only_the_variable(Value &pointer) {
    const auto *parameter = dyn_cast<Argument>(origin_of(&pointer));
    return parameter && parameter->getParent()->getName().contains("omp_outlined");
  }

  void follow_return(Instruction &exit, const Route &route) {
    Function *function = exit.getFunction();
    results[function].push_back(route);
    for (CallBase *call : callers[function])
      note(*call, route, exit);
  }

  void follow_call(CallBase &call, const Use &use, const Route &route) {
    const unsigned index = use.getOperandNo();
    Function *callee = entered_by(call);
    if (is_fork(call)) {
      follow_fork(cast<CallInst>(call), route);
    } else if (callee && index < callee->arg_size()) {
      note(*callee->getArg(index), route, call);
      if (callers[callee].insert(&call))
        for (const Route &result : results[callee])
          note(call, result, call);
    } else if (auto *fill = dyn_cast<MemIntrinsic>(&call)) {
      follow_bytes(*fill, index, route);
    } else if (!call.isLifetimeStartOrEnd() && !call.isDroppable()) {
      follow_opaque_call(call, route);
    }
  }

  void follow_fork(CallInst &fork, const Route &route) {
    Function *body = entered_by(fork);
    if (route.empty()) // the list of captures, which the runtime copies
      return;
    if (!body || route[0] < 0) {
      flow.escapes.insert(&fork);
      return;
    }
    const auto index = static_cast<unsigned>(route[0] / layout.getPointerSize());
    flow.captures.insert({&fork, index});
    note(*body->getArg(FIRST_CAPTURE + index), Route(drop_begin(route)), fork);
  }

  void follow_bytes(MemIntrinsic &call, unsigned index, const Route &route) {
    const auto *size = dyn_cast<ConstantInt>(call.getLength());
    if (route.empty())
      (index == 0 ? flow.writes : flow.reads).insert(&call);
    else if (index != 0 && (!size || may_hold_within(route, size->getZExtValue())))
      note_holder(*call.getRawDest(), route, call);
  }

  void follow_opaque_call(CallBase &call, const Route &route) {
    const StringRef name = callee_name(call);
    if (name.starts_with("__kmpc_nvptx_teams_reduce")) {
      flow.is_reduced_by_teams = true;
    } else if (!is_runtime_call(call) && !is_library_call(call)) {
      flow.escapes.insert(&call);
      flow.is_argument_list |= isa<VAStartInst, VACopyInst>(call);
    } else if (route.empty() && name != "__kmpc_free_shared") {
      note_update(call);
    }
  }

  Value &variable;
  const DataLayout &layout;
  AddressFlow flow;
  DenseMap<Value *, SmallVector<Route, 1>> routes;
  SmallVector<std::pair<Value *, Route>> pending;
  // A function returns the address only to the calls that gave it one.
  DenseMap<Function *, SmallSetVector<CallBase *, 2>> callers;
  DenseMap<Function *, SmallVector<Route, 1>> results;
};

} // namespace

Value *origin_of(Value *pointer) {
  auto *load = dyn_cast<LoadInst>(pointer);
  if (!load || !isa<AllocaInst>(load->getPointerOperand()->stripPointerCasts()))
    return pointer;
  StoreInst *only = nullptr;
  for (User *user : load->getPointerOperand()->users()) {
    if (isa<LoadInst>(user) || cast<Instruction>(user)->isLifetimeStartOrEnd())
      continue;
    if (only || getLoadStorePointerOperand(user) != load->getPointerOperand())
      return pointer;
    only = cast<StoreInst>(user);
  }
  // In `int *p = p`, the load comes first.
  const bool comes_first =
      only && only->getParent() == load->getParent() && load->comesBefore(only);
  return only && !comes_first ? origin_of(only->getValueOperand()) : pointer;
}

AddressFlow follow_address(Value &variable) {
  auto *parameter = dyn_cast<Argument>(&variable);
  Function *function =
      parameter ? parameter->getParent() : cast<Instruction>(variable).getFunction();
  return Walk(variable, function->getDataLayout()).run();
}

SmallVector<Instruction *> variables_of(Function &function) {
  SmallVector<Instruction *> variables;
  for (Instruction &instruction : instructions(function))
    if (isa<AllocaInst>(instruction) || callee_name(instruction) == "__kmpc_alloc_shared")
      variables.push_back(&instruction);
  return variables;
}

} // namespace ompwave
