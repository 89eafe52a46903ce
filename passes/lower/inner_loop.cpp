// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds what one iteration of a loop passes on to the next, in registers and in memory.
#include "lower/inner_loop.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>

namespace ompwave {

constexpr size_t MOST_CHECKS = 32;
constexpr uint64_t LARGEST_CLOSE_STEP = 32; // bytes

bool has_independent_iterations(const Loop &loop) {
  return findOptionMDForLoop(&loop, SHARED_LOOP) != nullptr ||
         findOptionMDForLoop(&loop, NESTED_LOOP) != nullptr ||
         (findOptionMDForLoop(&loop, "llvm.loop.parallel_accesses") != nullptr &&
          getOptionalBoolLoopAttribute(&loop, "llvm.loop.vectorize.enable").value_or(true));
}

static const char *find_carried_values(InnerLoop &inner, ScalarEvolution &evolution) {
  const Loop &loop = *inner.loop;
  SmallPtrSet<const Value *, 4> totals;
  for (PHINode &value : loop.getHeader()->phis()) {
    const auto *counter = evolution.isSCEVable(value.getType())
                              ? dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(&value))
                              : nullptr;
    if (counter && counter->getLoop() == &loop && counter->isAffine()) {
      inner.counters.emplace_back(&value, counter->getStepRecurrence(evolution));
      continue;
    }
    Value *total = value.getIncomingValueForBlock(loop.getLoopLatch());
    std::optional<Accumulation> sum = Accumulation::of(value, *total, [&](const Use &use) {
      return use.getUser() == &value || !loop.contains(cast<Instruction>(use.getUser()));
    });
    if (!sum)
      return "an iteration hands on a value that is no simple reduction";
    if (findOptionMDForLoop(&loop, NESTED_LOOP) && value.getType()->isFloatingPointTy() &&
        sum->op <= Operation::MULTIPLY &&
        none_of(sum->steps, [](Instruction *step) { return step->hasMetadata(THREADS_OWN); }))
      return "it rounds a shared variable in order, with no reduction clause";
    inner.sums.push_back({&value, *sum});
    totals.insert(total);
  }
  for (PHINode &result : loop.getExitBlock()->phis()) {
    Value *value = result.getIncomingValue(0);
    if (totals.contains(value))
      continue;
    const SCEV *final = evolution.isSCEVable(value->getType())
                            ? evolution.getSCEVAtScope(value, loop.getParentLoop())
                            : nullptr;
    if (!final || !evolution.isLoopInvariant(final, &loop))
      return "a value of its last iteration is used after it";
    inner.final_values.emplace_back(&result, final);
  }
  return nullptr;
}

static Value *pointer_of(Instruction &access) {
  return isa<AtomicRMWInst>(access) ? access.getOperand(0) : getLoadStorePointerOperand(&access);
}

namespace {

class Accesses {
public:
  Accesses(InnerLoop &inner, Analyses &analyses)
      : inner(inner), evolution(analyses.get<ScalarEvolutionAnalysis>()),
        aliases(analyses.get<AAManager>()), dominators(analyses.get<DominatorTreeAnalysis>()),
        loops(analyses.get<LoopAnalysis>()),
        keeps_all_order(findOptionMDForLoop(inner.loop, NESTED_LOOP) != nullptr) {
    for (BasicBlock *block : inner.loop->blocks())
      for (Instruction &each : *block)
        if (isa<NoAliasScopeDeclInst>(each))
          opens_scopes = true;
        else if (Value *pointer = isa<MemIntrinsic>(each) ? each.getOperand(0) : pointer_of(each);
                 pointer &&
                 (!isa<AllocaInst>(getUnderlyingObject(pointer, 0)) || isa<MemTransferInst>(each)))
          all.push_back(&each);
    inner.writes = any_of(all, [](Instruction *each) { return each->mayWriteToMemory(); });
  }

  // False if an overlap can neither be ruled out nor be looked for.
  bool find_overlaps() {
    for (auto [index, one] : enumerate(all))
      for (Instruction *other : drop_begin(all, index))
        if ((one->mayWriteToMemory() || other->mayWriteToMemory()) && !add_pair(*one, *other))
          return false;
    return inner.may_overlap.size() <= MOST_CHECKS;
  }

  // Lanes that had neighbouring iterations of the outer loop get neighbouring ones of the inner.
  void count_gain() {
    for (Instruction *access : all) {
      const std::optional<InnerLoop::Address> address = address_of(*access);
      const auto *step = address ? dyn_cast<SCEVConstant>(address->step) : nullptr;
      if (address && !address->step->isZero())
        inner.gain += step && step->getAPInt().abs().ule(LARGEST_CLOSE_STEP) ? 1 : -1;
    }
  }

private:
  std::optional<InnerLoop::Address> address_of(Instruction &access) {
    Value *pointer = pointer_of(access);
    if (!pointer || pointer->getType()->getPointerAddressSpace() != 0)
      return std::nullopt;
    const uint64_t size = MemoryLocation::get(&access).Size.getValue();
    const SCEV *address = evolution.getSCEV(pointer);
    if (evolution.isLoopInvariant(address, inner.loop))
      return InnerLoop::Address{address, evolution.getZero(Type::getInt64Ty(access.getContext())),
                                size};
#if LLVM_VERSION_MAJOR < 20
    SmallPtrSet<const SCEVPredicate *, 4> assumptions;
#else
    SmallVector<const SCEVPredicate *> assumptions;
#endif
    const SCEVAddRecExpr *moving =
        evolution.convertSCEVToAddRecWithPredicates(address, inner.loop, assumptions);
    if (!moving || moving->getLoop() != inner.loop || !moving->isAffine())
      return std::nullopt;
    assumed[&access].assign(assumptions.begin(), assumptions.end());
    return InnerLoop::Address{moving->getStart(), moving->getStepRecurrence(evolution), size};
  }

  // Whether two accesses with one constant step meet in no iterations but the same.
  bool are_interleaved(const InnerLoop::Address &one, const InnerLoop::Address &other) {
    const auto *step = dyn_cast<SCEVConstant>(one.step);
    const auto *distance = dyn_cast<SCEVConstant>(evolution.getMinusSCEV(one.first, other.first));
    return step && distance && one.step == other.step &&
           (distance->getAPInt().abs() + std::max(one.size, other.size))
               .ule(step->getAPInt().abs());
  }

  // What a call promises of its arguments holds within that call, and not between iterations.
  MemoryLocation in_any_iteration(Instruction &access) const {
    AAMDNodes promises = access.getAAMetadata();
    if (opens_scopes)
      promises.Scope = promises.NoAlias = nullptr;
    return MemoryLocation::getBeforeOrAfter(pointer_of(access), promises);
  }

  bool never_meet(Instruction &one, Instruction &other) const {
    BatchAAResults across_iterations(aliases);
    across_iterations.enableCrossIterationMode();
    return across_iterations.alias(in_any_iteration(one), in_any_iteration(other)) ==
           AliasResult::NoAlias;
  }

  // The latest point up to the access that each iteration passes once.
  Instruction *last_common_point(Instruction &access) const {
    BasicBlock *block = access.getParent();
    while (loops.getLoopFor(block) != inner.loop ||
           !dominators.dominates(block, inner.loop->getLoopLatch()))
      block = dominators.getNode(block)->getIDom()->getBlock();
    return block == access.getParent() ? &access : block->getTerminator();
  }

  // The order must be the source's. A pass that merges or speculates an access takes its mark, and
  // one that swaps two knows that they differ within an iteration.
  bool meet_between(Instruction &one, Instruction &other) {
    Instruction *first = last_common_point(one);
    Instruction *second = last_common_point(other);
    if (keeps_all_order || first == second || !is_marked(one) || !is_marked(other) ||
        aliases.isNoAlias(MemoryLocation::get(&one), MemoryLocation::get(&other)))
      return false;
    inner.meeting_points.insert(dominators.dominates(first, second) ? second : first);
    return true;
  }

  static bool is_marked(const Instruction &access) {
    return access.hasMetadata(LLVMContext::MD_access_group);
  }

  bool add_pair(Instruction &one, Instruction &other) {
    if (isa<AtomicRMWInst>(one) && isa<AtomicRMWInst>(other) &&
        (!keeps_all_order || &one == &other))
      return true;
    if (!pointer_of(one) || !pointer_of(other))
      return false;
    // A store that meets itself has an iteration depend on a later statement of an earlier one.
    if (&one == &other ? !keeps_all_order : never_meet(one, other))
      return true;
    const std::optional<InnerLoop::Address> first = address_of(one);
    const std::optional<InnerLoop::Address> second = address_of(other);
    if (!first || !second)
      return (first || isa<LoadInst>(one)) && (second || isa<LoadInst>(other)) &&
             meet_between(one, other);
    if (first->first == second->first && first->step->isZero() && second->step->isZero())
      return false;
    for (Instruction *access : {&one, &other})
      for (const SCEVPredicate *assumption : assumed.lookup(access))
        if (!is_contained(inner.assumptions, assumption))
          inner.assumptions.push_back(assumption);
    if (!are_interleaved(*first, *second))
      inner.may_overlap.emplace_back(*first, *second);
    return true;
  }

  InnerLoop &inner;
  ScalarEvolution &evolution;
  AAResults &aliases;
  const DominatorTree &dominators;
  const LoopInfo &loops;
  bool keeps_all_order, opens_scopes = false;
  SmallVector<Instruction *> all;
  DenseMap<Instruction *, SmallVector<const SCEVPredicate *, 1>> assumed;
};

} // namespace

const char *InnerLoop::analyse(Analyses &analyses) {
  ScalarEvolution &evolution = analyses.get<ScalarEvolutionAnalysis>();
  last = evolution.getBackedgeTakenCount(loop);
  if (!loop->isLoopSimplifyForm() || loop->getExitingBlock() != loop->getLoopLatch() ||
      !loop->getExitBlock() || isa<SCEVCouldNotCompute>(last))
    return "its length is not known when it starts";
  // LLVM counts in 128 bits where the bound of a `long` is inclusive.
  if (last->getType()->getIntegerBitWidth() > 64)
    last = evolution.getTruncateExpr(last, Type::getInt64Ty(loop->getHeader()->getContext()));
  if (const char *why = find_carried_values(*this, evolution))
    return why;
  Accesses accesses(*this, analyses);
  accesses.count_gain();
  if (findOptionMDForLoop(loop, SHARED_LOOP) == nullptr && !accesses.find_overlaps())
    return "it may read what another iteration writes";
  return nullptr;
}

} // namespace ompwave
