// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A loop spins if a thread can go round it for as long as a place in memory keeps its value:
//
//   while (atomic_load(&flag) == 0) {}           while (atomic_exchange(&lock, 1)) {}
//
// A loop that counts, moves on to another place, or retries with the value that it saw does not.
#include "link/spin_loops.h"

#include "ompwave/grid_values.h"
#include "ompwave/sanitizer_abi.h"
#include "support/remarks.h"
#include "support/tidy.h"

#include <llvm/Analysis/CFG.h>

namespace ompwave {

using namespace PatternMatch;

static bool is_flush(const Instruction &each) {
  return isa<FenceInst>(each) ||
         is_contained<StringRef>({"__kmpc_flush", "__kmpc_critical", "__kmpc_critical_with_hint",
                                  "__ompwave_lock_for_lanes"},
                                 callee_name(each));
}

// An access that sees what another thread writes, and can be repeated to no effect.
static bool is_poll(const Instruction &each) {
  if (const auto *update = dyn_cast<AtomicRMWInst>(&each)) {
    AtomicRMWInst::BinOp operation = update->getOperation();
    return is_contained({AtomicRMWInst::Xchg, AtomicRMWInst::Or, AtomicRMWInst::And,
                         AtomicRMWInst::Max, AtomicRMWInst::UMax, AtomicRMWInst::Min,
                         AtomicRMWInst::UMin},
                        operation) ||
           match(update->getValOperand(), m_Zero());
  }
  return isa<AtomicCmpXchgInst>(each) ||
         (isa<LoadInst>(each) && (each.isAtomic() || each.isVolatile()));
}

// All threads of the team go round such a loop together.
static bool meets_team(const Instruction &each) {
  return is_fork(each) || callee_name(each).contains("barrier") ||
         callee_name(each).contains("sync_block");
}

namespace {

// What a value has to do with one trip round a loop. The later ones take precedence.
enum class Change { NONE, POLLED, PROGRESS };

class Trip {
public:
  explicit Trip(const Loop &loop) : loop(loop) {
    for (const BasicBlock *block : loop.blocks())
      for (const Instruction &each : *block) {
        has_flush |= is_flush(each);
        if (const auto *store = dyn_cast<StoreInst>(&each); store && !store->isAtomic())
          written.insert(store->getPointerOperand()->stripPointerCasts());
      }
  }

  // The branch that decides by a poll, on a way round that passes no other kind of exit.
  const Instruction *find_spin() {
    using Step = std::pair<const BasicBlock *, const Instruction *>;
    SmallSetVector<Step, 8> steps;
    steps.insert({loop.getHeader(), nullptr});
    for (size_t i = 0; i < steps.size(); i++) {
      auto [block, polling] = steps[i];
      const Instruction *branch = block->getTerminator();
      Change change =
          branch->getNumSuccessors() > 1 ? change_of(branch->getOperand(0)) : Change::NONE;
      if (any_of(*block, meets_team) || (change == Change::PROGRESS && goes_on_outside(*block)))
        continue;
      if (!polling && change == Change::POLLED)
        polling = branch;
      for (const BasicBlock *next : successors(block))
        if (next == loop.getHeader() && polling)
          return polling;
        else if (loop.contains(next))
          steps.insert({next, polling});
    }
    return nullptr;
  }

private:
  // An exit to abort() is a time limit.
  bool goes_on_outside(const BasicBlock &block) const {
    return any_of(successors(&block), [&](const BasicBlock *next) {
      return !loop.contains(next) && !isa<UnreachableInst>(next->getTerminator());
    });
  }

  // What it depends on whether a counter of the loop moves on, if that is not every time.
  const Value *step_condition(const Instruction &counter) const {
    if (!isa<PHINode>(counter) || counter.getParent() != loop.getHeader() || !loop.getLoopLatch())
      return nullptr;
    Value *next = cast<PHINode>(counter).getIncomingValueForBlock(loop.getLoopLatch());
    Value *condition = nullptr;
    const bool is_conditional =
        match(next, m_c_Add(m_Specific(&counter), m_ZExt(m_Value(condition)))) ||
        match(next, m_Select(m_Value(condition), m_Specific(&counter), m_Value())) ||
        match(next, m_Select(m_Value(condition), m_Value(), m_Specific(&counter)));
    return is_conditional && condition->getType()->isIntegerTy(1) ? condition : nullptr;
  }

  Change change_of(const Value *value) {
    const auto *each = dyn_cast<Instruction>(value);
    if (!each || !loop.contains(each))
      return Change::NONE;
    if (auto entry = known.find(each); entry != known.end())
      return entry->second;
    // A phi that is met again on the way to its own answer depends on itself. That of an inner loop
    // starts afresh on each trip.
    if (isa<PHINode>(each))
      known[each] = each->getParent() == loop.getHeader() ? Change::PROGRESS : Change::NONE;
    const Value *condition = step_condition(*each);
    if (condition)
      known[each] = Change::NONE;
    Change change = !condition                               ? derive(*each)
                    : change_of(condition) == Change::POLLED ? Change::POLLED
                                                             : Change::PROGRESS;
    return known[each] = change;
  }

  Change derive(const Instruction &each) {
    if (is_poll(each) || isa<LoadInst>(each)) {
      const Value *place = each.getOperand(0);
      if (change_of(place) == Change::PROGRESS || written.contains(place->stripPointerCasts()) ||
          (isa<AtomicCmpXchgInst>(each) && change_of(each.getOperand(1)) != Change::NONE))
        return Change::PROGRESS;
      if (isa<AllocaInst>(getUnderlyingObject(place)))
        return Change::PROGRESS; // no other thread can write it
      return is_poll(each) || has_flush ? Change::POLLED : Change::NONE;
    }
    if (each.mayReadOrWriteMemory() && !callee_name(each).starts_with("omp_get_"))
      return Change::PROGRESS;
    Change most = Change::NONE;
    for (const Value *operand : each.operand_values())
      most = std::max(most, change_of(operand));
    return most;
  }

  const Loop &loop;
  bool has_flush = false;
  SmallPtrSet<const Value *, 8> written;
  DenseMap<const Instruction *, Change> known;
};

} // namespace

// The program's functions that poll or flush, and those that call them.
static SetVector<Function *> polling_functions(Module &module) {
  SetVector<Function *> polling;
  for (Function &function : module)
    if (!is_runtime_function(function) &&
        any_of(instructions(function),
               [](const Instruction &each) { return is_poll(each) || is_flush(each); }))
      polling.insert(&function);
  for (size_t i = 0; i < polling.size(); i++)
    for (User *user : polling[i]->users())
      if (auto *call = dyn_cast<CallInst>(user); call && call->getCalledFunction() == polling[i] &&
                                                 !is_runtime_function(*call->getFunction()))
        polling.insert(call->getFunction());
  return polling;
}

static bool picks_high_thread(Function &function) {
  const uint64_t most_waves = MAX_THREADS_PER_TEAM / wave_size_of(function);
  return any_of(calls_of(function, "omp_get_thread_num"), [&](CallInst *number) {
    return any_of(number->users(), [&](User *user) {
      auto is_high = [&](const ConstantInt *limit) { return limit && limit->uge(most_waves); };
      if (auto *choice = dyn_cast<SwitchInst>(user))
        return any_of(choice->cases(), [&](auto &each) { return is_high(each.getCaseValue()); });
      return isa<ICmpInst>(user) && is_high(dyn_cast<ConstantInt>(user->getOperand(1)));
    });
  });
}

// At -O0 even std::atomic's load is a call.
static Function *tidy_copy(Function &function, const SetVector<Function *> &polling) {
  constexpr unsigned LARGEST_HELPER = 200; // instructions
  ValueToValueMapTy values;
  Function *copy = CloneFunction(&function, values);
  copy->removeFnAttr(Attribute::OptimizeNone);
  inline_calls(*copy, [&](const CallInst &call) {
    Function *callee = call.getCalledFunction();
    return !is_runtime_function(*callee) && callee != &function &&
           (polling.contains(callee) || callee->getInstructionCount() <= LARGEST_HELPER);
  });
  for (CallInst *check : calls_of(*copy, CHECK_PREFIX)) { // they would keep variables in memory
    if (!check->use_empty())
      check->replaceAllUsesWith(Constant::getNullValue(check->getType()));
    check->eraseFromParent();
  }
  simplify(*copy);
  simplify(*copy); // sees past the C++ library's assertions, which the first has removed
  return copy;
}

// Whether only thread 0 of a team comes there.
static bool is_for_first_thread(const Instruction &place, const DominatorTree &dominators) {
  return any_of(*place.getFunction(), [&](const BasicBlock &block) {
    const auto *branch = dyn_cast<BranchInst>(block.getTerminator());
    const auto *test =
        branch && branch->isConditional() ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
    if (!test || !test->isEquality() || !match(test->getOperand(1), m_Zero()))
      return false;
    const StringRef name = callee_name(*test->getOperand(0));
    const bool is_number = name == "omp_get_thread_num";
    const unsigned side = is_number == (test->getPredicate() == ICmpInst::ICMP_EQ) ? 0 : 1;
    return (is_number || name == "__kmpc_master" || name == "__kmpc_single") &&
           dominators.dominates(BasicBlockEdge(&block, branch->getSuccessor(side)),
                                place.getParent());
  });
}

static bool may_be_polled(const Instruction &update) {
  return any_of(instructions(*update.getFunction()), [&](const Instruction &each) {
    return is_poll(each) &&
           getUnderlyingObject(each.getOperand(0)) == getUnderlyingObject(update.getOperand(0));
  });
}

// In a region where one thread of each team both polls and signals, teams wait for teams.
static bool only_teams_wait(Function &function, const DominatorTree &dominators) {
  return is_construct_part(function) &&
         all_of(instructions(function), [&](const Instruction &each) {
           return !(each.isAtomic() || each.isVolatile() || is_flush(each)) ||
                  is_for_first_thread(each, dominators) ||
                  (isa<AtomicRMWInst>(each) && !may_be_polled(each));
         });
}

static bool spins(Function &function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  return !only_teams_wait(function, dominators) &&
         any_of(loops.getLoopsInPreorder(), [](const Loop *loop) {
           const Instruction *spin = Trip(*loop).find_spin();
           if (spin)
             remark(*spin, "this loop waits for another thread");
           return spin != nullptr;
         });
}

Spins::Spins(Module &module) {
  const SetVector<Function *> polling = polling_functions(module);
  for (Function *function : polling) {
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> back_edges;
    FindFunctionBackedges(*function, back_edges);
    if (back_edges.empty() && calls_of(*function, "omp_get_thread_num").empty())
      continue;
    Function *copy = tidy_copy(*function, polling);
    if (spins(*copy))
      spinning.insert(function);
    if (picks_high_thread(*copy))
      picking_high_threads.insert(function);
    copy->eraseFromParent();
  }
}

bool Spins::need_waves(const Globals &reached) const {
  auto is_reached = [&](GlobalValue *function) { return reached.contains(function); };
  return any_of(spinning, is_reached) && none_of(picking_high_threads, is_reached);
}

} // namespace ompwave
