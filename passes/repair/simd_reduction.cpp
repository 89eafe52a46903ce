// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Once clang has moved a variable off the stack, a simd reduction in the same function gets the
// original in place of a private copy. One thread runs such a loop in order, so it may as well
// update the original: only the start and the end need another place.
//
//   sum = 0;                                 unused = 0;
//   for (i ...) sum += a[i];         =>      for (i ...) sum += a[i];
//   sum = sum + sum;                         unused = unused + unused;
//
// The loop reaches a section through a pointer, which then leads to that other place.
#include "repair/repairs.h"
#include "support/openmp_ir.h"
#include "support/remarks.h"

namespace ompwave {

using namespace PatternMatch;

// clang lays out a function in the order of its source.
using Stretch = ArrayRef<Instruction *>;

// The variable in which clang counts the iterations of a simd loop from 0. Null for other loops.
static Value *counter_of(const Loop &loop) {
  auto *count = dyn_cast<LoadInst>(&loop.getHeader()->front());
  const BasicBlock *body = loop.getHeader()->getTerminator()->getSuccessor(0);
  if (!count || !findOptionMDForLoop(&loop, "llvm.loop.vectorize.enable"))
    return nullptr;
  for (const Instruction &each : *body)
    if (match(&each, m_Load(m_Specific(count->getPointerOperand()))))
      return each.hasOneUse() && isa<BinaryOperator, CastInst>(each.user_back())
                 ? count->getPointerOperand()
                 : nullptr;
  return nullptr;
}

// Private copies are made after the counter is set, or for `distribute` after the flag for the last
// iteration is.
static Stretch start_of(Stretch before, const Value &counter) {
  auto after_last_store = [&](const Value *place) {
    return find_if(reverse(before),
                   [&](const Instruction *each) {
                     return match(each, m_Store(m_Value(), m_Specific(place)));
                   })
        .base();
  };
  const auto *start = after_last_store(&counter);
  const Value *lower =
      start == before.begin() ? nullptr : getLoadStorePointerOperand(start[-1]->getOperand(0));
  for (const Instruction *each : before)
    if (callee_name(*each).starts_with(DISTRIBUTE_INIT) && each->getOperand(INIT_LOWER) == lower)
      start = after_last_store(each->getOperand(INIT_IS_LAST));
  return start == before.begin() ? Stretch() : Stretch(start, before.end());
}

static bool is_whole(const Value *pointer, const Value &variable) {
  const auto *element = dyn_cast<PHINode>(pointer);
  return (element && element->getNumIncomingValues() == 2 &&
          isa<GetElementPtrInst>(element->getIncomingValue(1)) &&
          cast<User>(element->getIncomingValue(1))->getOperand(0) == element) ||
         pointer->stripPointerCasts() == &variable;
}

static bool points_into(const Value *pointer, const Value &variable) {
  SmallVector<const Value *> objects;
  if (pointer->getType()->isPointerTy())
    getUnderlyingObjects(pointer, objects);
  return is_contained(objects, &variable);
}

static bool uses(const Instruction &each, const Value &variable) {
  return any_of(each.operand_values(),
                [&](const Value *operand) { return points_into(operand, variable); });
}

// The complex number of which `pointer` leads to the real part, or null.
static const GEPOperator *as_real_part(const Value *pointer) {
  const auto *part = dyn_cast<GEPOperator>(pointer);
  const auto *type = part ? dyn_cast<StructType>(part->getSourceElementType()) : nullptr;
  return type && type->isLiteral() && part->hasAllZeroIndices() ? part : nullptr;
}

static const Value *number_at(const Value *pointer) {
  return as_real_part(pointer) ? as_real_part(pointer)->getPointerOperand() : pointer;
}

// Whether it is an array whose elements a loop of clang's goes through, a number, or the real part
// of either. Only clang's own loops keep a pointer in a register before the optimiser has run.
static bool is_reduced_whole(const LoadInst &load, const CallInst &variable) {
  const GEPOperator *part = as_real_part(load.getPointerOperand());
  const Value *pointer = number_at(load.getPointerOperand());
  Type *type = part ? part->getSourceElementType() : load.getType();
  return is_whole(pointer, variable) &&
         (isa<PHINode>(pointer) ||
          match(variable.getArgOperand(0),
                m_SpecificInt(load.getDataLayout().getTypeAllocSize(type))));
}

// Up to the variable's first update, if that combines it with itself. Of a section, any two
// elements may stand for the original and the copy.
static Stretch end_of(Stretch after, const CallInst &variable, bool is_section) {
  size_t reads = 0;
  for (auto [index, each] : enumerate(after)) {
    if (isa<GetElementPtrInst, PHINode, ICmpInst>(each) || !uses(*each, variable))
      continue;
    if (auto *load = dyn_cast<LoadInst>(each)) {
      reads += is_section || is_reduced_whole(*load, variable) ? 1 : 0;
      continue;
    }
    const auto *call = dyn_cast<CallInst>(each);
    const size_t passed =
        call ? count_if(call->args(), [&](Value *one) { return is_whole(one, variable); }) : 0;
    // A class's operator may give its result, which is then assigned.
    if (passed == 2 && (call->hasStructRetAttr() ||
                        (!call->getType()->isVoidTy() && !call->getType()->isPointerTy()))) {
      reads += passed;
      continue;
    }
    if (passed != 2 && (reads < 2 || (passed == 0 && !isa<StoreInst>(each))))
      return {};
    // The address of a complex number's imaginary part has been computed by now.
    return after.take_front(index + 1);
  }
  return {};
}

// For a section, clang works out where that starts in the original.
static bool finds_section(const Instruction *each) {
  const auto *element = dyn_cast<GetElementPtrInst>(each);
  return isa<PtrToIntInst>(each) ||
         (element && element->isInBounds() && any_of(element->users(), [](const User *user) {
            return finds_section(cast<Instruction>(user));
          }));
}

// For a section of run-time length or of several rows, clang's loops take the whole array for an
// element: they step far beyond it, and the second one is not even valid.
static void correct_element_type(Instruction &each, const CallInst &variable) {
  auto *step = dyn_cast<GetElementPtrInst>(&each);
  if (step ? step->getNumIndices() != 1 || step->isInBounds() : !isa<LoadInst>(each))
    return;
  Type *type = step ? step->getSourceElementType() : each.getType();
  if (!type->isArrayTy() || !is_whole(each.getOperand(0), variable))
    return;
  while (type->isArrayTy())
    type = type->getArrayElementType();
  if (step) {
    step->setSourceElementType(type);
    step->setResultElementType(type);
  } else {
    each.mutateType(type);
  }
}

static void repair(CallInst &variable, Stretch start, Stretch body, Stretch after) {
  auto is_user = [&](const Instruction *each) { return uses(*each, variable); };
  auto is_update = [&](const Instruction *each) {
    return is_user(each) && each->mayWriteToMemory() && !each->isAtomic();
  };
  const Stretch end = end_of(after, variable, any_of(start, [&](const Instruction *each) {
                               return isa<PtrToIntInst>(each) && is_user(each);
                             }));
  if (end.empty() || none_of(start, is_update))
    return;
  const bool is_array =
      isa<StoreInst>(end.back()) && isa<PHINode>(number_at(end.back()->getOperand(1)));
  if (!is_array && none_of(body, is_user))
    return;
  // The last step of the second loop comes after its store.
  const auto *past_loop = find(after, end.back()->getParent()->getTerminator());
  for (Instruction *each : concat<Instruction *const>(start, Stretch(after.begin(), past_loop)))
    if (is_array)
      correct_element_type(*each, variable);
  const uint64_t size = cast<ConstantInt>(variable.getArgOperand(0))->getZExtValue();
  IRBuilder<> builder(start.front());
  Value *unused =
      stack_variable(*variable.getFunction(), ArrayType::get(builder.getInt8Ty(), size), "unused");
  cast<AllocaInst>(unused->stripPointerCasts())->setAlignment(Align(64));
  builder.CreateMemCpy(unused, {}, &variable, {}, size); // for omp_orig
  const auto *next = find_if(after.drop_front(end.size()), is_user);
  if (next != after.end() && (*next)->getOperand(0) == &variable &&
      (callee_name(**next).ends_with("D1Ev") || callee_name(**next).ends_with("D2Ev")))
    (*next)->setOperand(0, unused);
  for (Instruction *each : concat<Instruction *const>(start, end))
    if (!finds_section(each))
      each->replaceUsesOfWith(&variable, unused);
  remark(*end.back(), "this simd reduction now keeps the value of its variable");
}

// In a scan, each iteration begins by setting the copy, and later combines it with the original.
static void refuse_scan(const CallInst &variable, Stretch body) {
  const auto *first = find_if(body, [&](Instruction *each) { return uses(*each, variable); });
  if (first == body.end() || !match(*first, m_Store(m_Constant(), m_Specific(&variable))))
    return;
  auto value = m_Load(m_Specific(&variable));
  for (Instruction *each : body)
    // clang puts that in a block of its own.
    if ((match(each, m_BinOp(value, value)) || match(each, m_Cmp(value, value))) &&
        each->getOperand(0) == &each->getParent()->front()) {
      refuse(*each, "this simd scan would give wrong values, because its variable's address "
                    "is taken or a region uses it; scan a variable of its own");
      return;
    }
}

static void repair_in(Function &function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  const SmallVector<Instruction *> all(make_pointer_range(instructions(function)));
  SmallPtrSet<const Value *, 4> counters; // with an if clause, a loop comes twice
  for (const Loop *loop : loops.getLoopsInPreorder()) {
    const Value *counter = counter_of(*loop);
    if (!counter || !counters.insert(counter).second)
      continue;
    const auto *first =
        find_if(all, [&](Instruction *each) { return match(each, m_Load(m_Specific(counter))); });
    const auto *last = find_if(reverse(all), [&](Instruction *each) {
                         return match(each, m_Store(m_Value(), m_Specific(counter)));
                       }).base();
    for (CallInst *variable : calls_of(function, "__kmpc_alloc_shared"))
      if (isa<ConstantInt>(variable->getArgOperand(0))) {
        refuse_scan(*variable, {first, last});
        repair(*variable, start_of({all.begin(), first}, *counter), {first, last},
               {last, all.end()});
      }
  }
}

void repair_simd_reductions(Module &module, ModuleAnalysisManager & /*analyses*/) {
  SetVector<Function *> functions;
  for (CallInst *variable : calls_of(module, "__kmpc_alloc_shared"))
    functions.insert(variable->getFunction());
  for (Function *function : functions)
    repair_in(*function);
}

} // namespace ompwave
