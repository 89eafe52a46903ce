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

static bool is_strong_atomic(const Instruction &instruction) {
  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return isStrongerThanMonotonic(load->getOrdering());
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return isStrongerThanMonotonic(store->getOrdering());
  if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return isStrongerThanMonotonic(update->getOrdering());
  if (const auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return isStrongerThanMonotonic(exchange->getMergedOrdering());
  return isa<FenceInst>(instruction);
}

static bool is_reduction(const Instruction *instruction) {
  return callee_name(*instruction).starts_with("__kmpc_nvptx_parallel_reduce");
}

// The entry points for which OpenMP implies no flush.
static bool is_silent_runtime_call(const Instruction &call) {
  static const StringRef prefixes[] = {"__kmpc_for_static_",
                                       "__kmpc_dispatch_",
                                       "__kmpc_get_",
                                       "__kmpc_global_thread_num",
                                       "__kmpc_alloc_shared",
                                       "__kmpc_free_shared",
                                       "__kmpc_push_",
                                       "__kmpc_mas",
                                       "__kmpc_end_mas",
                                       "__kmpc_single",
                                       "__kmpc_end_single",
                                       "omp_get_",
                                       "omp_in_",
                                       "omp_is_"};
  return is_reduction(&call) ||
         any_of(prefixes, [&](StringRef prefix) { return callee_name(call).starts_with(prefix); });
}

static bool may_synchronise(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call)
    return is_strong_atomic(instruction);
  return !entered_by(*call) && !isa<MemIntrinsic>(call) && !is_library_call(*call) &&
         !is_silent_runtime_call(*call) && !call->hasFnAttr(Attribute::NoSync) &&
         !call->onlyReadsMemory();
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
  constexpr unsigned SCHEDULE = 2, CHUNK = 8, CHUNKED = 91;
  using namespace PatternMatch;
  return any_of(calls_of(*fork.getFunction(), "__kmpc_distribute_static_init"), [](CallInst *init) {
    Value *chunk = nullptr;
    return match(init->getArgOperand(SCHEDULE), m_SpecificInt(CHUNKED)) &&
           match(init->getArgOperand(CHUNK), m_ZExtOrSExtOrSelf(m_Value(chunk))) &&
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
