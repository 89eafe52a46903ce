// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Explains each access to a reduced array, as one of clang's loops or as an update of an element.
#include "lower/reduced_array.h"

#include "support/reduction_call.h"

namespace ompwave {

using namespace PatternMatch;

// The address of the first element. Only clang's own code steps a pointer without `inbounds`.
static Value *first_element(Value *pointer, const Loop &loop) {
  auto *element = dyn_cast<PHINode>(pointer);
  if (!element || element->getParent() != loop.getHeader() || !loop.getLoopPredecessor())
    return nullptr;
  auto *next = dyn_cast<GEPOperator>(element->getIncomingValueForBlock(loop.getLoopLatch()));
  return next && !next->isInBounds() && next->getPointerOperand() == element &&
                 match(next->getOperand(1), m_One())
             ? element->getIncomingValueForBlock(loop.getLoopPredecessor())
             : nullptr;
}

static std::optional<ElementLoop> element_loop_of(Instruction &access, const LoopInfo &loops) {
  const Loop *loop = loops.getLoopFor(access.getParent());
  if (!loop || loop->getNumBlocks() != 1 ||
      !first_element(getLoadStorePointerOperand(&access), *loop))
    return std::nullopt;
  ElementLoop found = {nullptr, cast<BranchInst>(loop->getHeader()->getTerminator()), nullptr,
                       nullptr};
  for (Instruction &each : *loop->getHeader())
    if (each.mayHaveSideEffects() && (found.store || !(found.store = dyn_cast<StoreInst>(&each))))
      return std::nullopt;
  if (!found.store || !(found.target = first_element(found.store->getPointerOperand(), *loop)))
    return std::nullopt;
  for (PHINode &element : loop->getHeader()->phis())
    if (&element != found.store->getPointerOperand())
      found.source = first_element(&element, *loop);
  return found;
}

// `a[k] = a[k] op x`, or `if (x > a[k]) a[k] = x`, with no other store to the array in between.
static std::optional<std::pair<Update, Operation>> update_ending_in(StoreInst &store) {
  BasicBlock *block = store.getParent();
  BasicBlock *before = block->getSinglePredecessor();
  auto *condition = before ? dyn_cast<BranchInst>(before->getTerminator()) : nullptr;
  SmallVector<Instruction *> earlier(
      make_pointer_range(reverse(make_range(block->begin(), store.getIterator()))));
  const bool is_conditional =
      condition && condition->isConditional() && condition->getSuccessor(0) == block &&
      block->getSingleSuccessor() == condition->getSuccessor(1) && block->sizeWithoutDebug() == 2;
  if (is_conditional)
    append_range(earlier, make_pointer_range(reverse(*before)));
  for (Instruction *each : earlier) {
    if (isa<LoadInst>(each) && each->getOperand(0) == store.getPointerOperand()) {
      std::optional<Operation> op;
      if (is_conditional && each->hasOneUse() && condition->getCondition()->hasOneUse())
        op = extreme_of(*condition->getCondition(), *store.getValueOperand(), *each);
      else if (auto sum = Accumulation::of(*each, *store.getValueOperand(),
                                           [&](const Use &use) { return use.getUser() == &store; });
               sum && !is_conditional)
        op = sum->op;
      if (!op || !cast<LoadInst>(each)->isSimple() || !store.isSimple())
        return std::nullopt;
      return std::pair(Update{each, &store}, *op);
    }
    if (isa<StoreInst>(each) && getUnderlyingObject(each->getOperand(1), 0) ==
                                    getUnderlyingObject(store.getPointerOperand(), 0))
      break;
  }
  return std::nullopt;
}

static bool is_in_list(StoreInst &store) {
  const auto *list = dyn_cast<AllocaInst>(getUnderlyingObject(store.getPointerOperand()));
  return list && any_of(calls_of(*store.getFunction(), ANY_REDUCE), [&](CallInst *call) {
           const std::optional<ReductionCall> reduction = ReductionCall::of(*call);
           return reduction && (*reduction->list)->stripPointerCasts() == list;
         });
}

// The loads and stores of a copy. Empty if anything else uses it.
static SmallVector<Instruction *> accesses_of(AllocaInst &copy) {
  SmallVector<Instruction *> accesses;
  SetVector<Value *> pointers;
  pointers.insert(&copy);
  for (size_t i = 0; i < pointers.size(); i++)
    for (User *user : pointers[i]->users()) {
      auto *each = cast<Instruction>(user);
      SmallVector<const Value *> objects;
      if (isa<PHINode, SelectInst>(each))
        getUnderlyingObjects(each, objects, nullptr, 0);
      if (isa<GetElementPtrInst, AddrSpaceCastInst>(each) || objects.size() == 1)
        pointers.insert(each);
      else if (getLoadStorePointerOperand(each) == pointers[i])
        accesses.push_back(each);
      else if (!isa<ICmpInst, PtrToIntInst>(each) && !each->isLifetimeStartOrEnd() &&
               !(isa<StoreInst>(each) && is_in_list(*cast<StoreInst>(each))))
        return {};
    }
  return accesses;
}

static bool collect(ReducedArray &array, AllocaInst &copy, const LoopInfo &loops);

// Empty if the store is no update by the array's operator.
static std::optional<Update> take_update(ReducedArray &array, StoreInst &store) {
  auto update = update_ending_in(store);
  return update && array.takes(update->second, store.getValueOperand()->getType())
             ? std::optional(update->first)
             : std::nullopt;
}

// For the loops that clear the copy, that combine another into it, and that update the original.
static bool take_loop(ReducedArray &array, AllocaInst &copy, const ElementLoop &loop,
                      const LoopInfo &loops) {
  array.loops.push_back(loop);
  if (!loop.source) {
    if (&copy == array.copy)
      array.start =
          loops.getLoopFor(loop.store->getParent())->getLoopPredecessor()->getTerminator();
    return isa<Constant>(loop.store->getValueOperand());
  }
  if (!take_update(array, *loop.store))
    return false;
  if (getUnderlyingObject(loop.target, 0) != &copy) {
    array.original = loop.target;
    return true;
  }
  auto *inner = dyn_cast<AllocaInst>(loop.source->stripPointerCasts());
  array.inner_copies.emplace_back(inner, loop.target);
  return inner && inner != &copy && collect(array, *inner, loops);
}

static bool collect(ReducedArray &array, AllocaInst &copy, const LoopInfo &loops) {
  const SmallVector<Instruction *> accesses = accesses_of(copy);
  SmallPtrSet<Instruction *, 8> unexplained(accesses.begin(), accesses.end());
  for (Instruction *access : accesses)
    if (const std::optional<ElementLoop> loop = element_loop_of(*access, loops)) {
      const bool is_outward = getUnderlyingObject(loop->target, 0) != &copy;
      if ((is_outward ? &copy == array.copy : access == loop->store) &&
          !take_loop(array, copy, *loop, loops))
        return false;
      unexplained.erase(access);
    } else if (auto *store = dyn_cast<StoreInst>(access)) {
      const std::optional<Update> update = take_update(array, *store);
      if (!update)
        return false;
      array.updates.push_back(*update);
      unexplained.erase(store);
      unexplained.erase(update->load);
    }
  return !accesses.empty() && unexplained.empty();
}

std::optional<AtomicRMWInst::BinOp> atomic_form(Operation op, const Type &type) {
  const bool is_real = type.isFloatTy() || type.isDoubleTy();
  if (!is_real && !type.isIntegerTy(32) && !type.isIntegerTy(64))
    return std::nullopt;
  switch (op) {
  case Operation::ADD:
    return is_real ? AtomicRMWInst::FAdd : AtomicRMWInst::Add;
  case Operation::AND:
    return AtomicRMWInst::And;
  case Operation::OR:
    return AtomicRMWInst::Or;
  case Operation::XOR:
    return AtomicRMWInst::Xor;
  case Operation::MIN:
    return is_real ? AtomicRMWInst::FMin : AtomicRMWInst::Min;
  case Operation::MAX:
    return is_real ? AtomicRMWInst::FMax : AtomicRMWInst::Max;
  case Operation::UNSIGNED_MIN:
    return AtomicRMWInst::UMin;
  case Operation::UNSIGNED_MAX:
    return AtomicRMWInst::UMax;
  default:
    return std::nullopt;
  }
}

const char *obstacle_to_sharing(ReducedArray &array) {
  Function &kernel = *array.copy->getFunction();
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  if (!collect(array, *array.copy, loops) || !array.start || !array.original || !array.op)
    return "the loop does more with it than update elements by the reduction's operator";
  if (!atomic_form(*array.op, *array.type))
    return "its operator or its type has no atomic form";
  if (isa<AllocaInst>(getUnderlyingObject(array.original, 0)) ||
      !dominators.dominates(array.original, array.start) ||
      loops.getLoopFor(array.start->getParent()) || !all_of(array.inner_copies, [&](auto inner) {
        return all_of(accesses_of(*inner.first), [&](Instruction *each) {
          return inner.second->stripPointerCasts() == array.copy ||
                 dominators.dominates(inner.second, each);
        });
      }))
    return "its form is unknown";
  return nullptr;
}

} // namespace ompwave
