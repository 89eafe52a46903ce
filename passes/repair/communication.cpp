// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Without a race, a thread sees another's write only by an atomic access, or if the writer then
// synchronises and the reader does so before it reads. So a copy for each thread serves for a
// variable that is only read, or that nobody reads after the region's own reduction or copy-out.
#include "repair/communication.h"

#include "repair/callees.h"

namespace ompwave {

static bool is_atomic_or_volatile(const Instruction *access) {
  return access->isAtomic() || access->isVolatile();
}

static bool is_reduction(const Instruction *instruction) {
  return callee_name(*instruction).starts_with("__kmpc_nvptx_parallel_reduce");
}

namespace {

// The order in which the code of a region may run. A function returns to each of its callers.
class Region {
public:
  explicit Region(Function &body) : body(body), functions(functions_under(body)) {
    for (Function *function : functions) {
      for (Instruction &instruction : instructions(*function)) {
        if (Function *callee = entered_by(instruction))
          callers[callee].push_back(&instruction);
        if (may_synchronise(instruction))
          synchronisations.insert(&instruction);
        has_atomics |= instruction.isAtomic();
      }
    }
  }

  Instructions part_of(const Instructions &all) const {
    Instructions part = all;
    part.remove_if([&](Instruction *one) { return !functions.contains(one->getFunction()); });
    return part;
  }

  // Whether one of `goals` is among `starts`, or can run after one with no stop between them.
  bool leads(Instructions starts, const Instructions &goals,
             function_ref<bool(Instruction *)> stops) const {
    for (size_t i = 0; i < starts.size(); i++) {
      Instruction *current = starts[i];
      if (goals.contains(current))
        return true;
      if (stops(current))
        continue;
      if (Function *callee = entered_by(*current))
        starts.insert(&callee->front().front());
      else if (!current->isTerminator())
        starts.insert(current->getNextNode());
      else if (isa<ReturnInst>(current))
        for (Instruction *call : callers.lookup(current->getFunction()))
          starts.insert(call->getNextNode());
      else
        for (BasicBlock *block : successors(current))
          starts.insert(&block->front());
    }
    return false;
  }

  Instructions start() const {
    Instructions first;
    first.insert(&body.front().front());
    return first;
  }

  Instructions synchronisations;
  bool has_atomics = false;

private:
  Function &body;
  Functions functions;
  DenseMap<Function *, SmallVector<Instruction *, 2>> callers;
};

} // namespace

// Each chunk of `distribute parallel for` is a region, and with a size in `dist_schedule` the
// program knows which iterations a barrier separates.
static bool has_chosen_chunks(CallInst &fork) {
  constexpr unsigned CHUNKED = 91;
  using namespace PatternMatch;
  return any_of(calls_of(*fork.getFunction(), DISTRIBUTE_INIT), [](CallInst *init) {
    Value *chunk = nullptr;
    return match(init->getArgOperand(INIT_SCHEDULE), m_SpecificInt(CHUNKED)) &&
           match(init->getArgOperand(INIT_CHUNK), m_ZExtOrSExtOrSelf(m_Value(chunk))) &&
           callee_name(*chunk) != "__kmpc_get_hardware_num_threads_in_block";
  });
}

bool threads_communicate(CallInst &fork, const AddressFlow &flow) {
  if (flow.writes.empty() && flow.escapes.empty())
    return false;
  const Region region(*entered_by(fork));
  const bool has_chunks = has_chosen_chunks(fork);
  if (!flow.escapes.empty())
    return !region.synchronisations.empty() || region.has_atomics || has_chunks;

  const Instructions writes = region.part_of(flow.writes);
  if (writes.empty())
    return false;
  // The teams reduction combines all threads' copies, of which a later write replaces only one.
  Instructions observers = region.part_of(flow.reads);
  if (flow.is_reduced_by_teams)
    observers.set_union(writes);
  if (any_of(writes, is_atomic_or_volatile) || any_of(observers, is_atomic_or_volatile))
    return true;

  auto overwrites = [&](Instruction *one) { return flow.overwrites.contains(one); };
  if (has_chunks && region.leads(region.start(), writes, is_reduction) &&
      region.leads(region.start(), observers,
                   [&](Instruction *one) { return overwrites(one) || is_reduction(one); }))
    return true;
  return region.leads(writes, region.synchronisations, [](Instruction *) { return false; }) &&
         region.leads(region.synchronisations, observers, overwrites);
}

} // namespace ompwave
