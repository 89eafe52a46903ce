// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Before:                                           After:
//
//   list = {&sum, &least};                            own = {sum, least};
//   if (__kmpc_..._reduce(list, shuffle, ...))        if (__ompwave_reduce_in_...(&own, combine))
//     *original += sum, ...;                            *original += own.sum, ...;
//
// The private copies no longer have their addresses taken, and so stay in registers.
#include "lower/reductions.h"

#include "lower/originals.h"
#include "lower/regions.h"
#include "lower/static_loop.h"
#include "ompwave/grid_values.h"
#include "support/grid_share.h"
#include "support/remarks.h"
#include "support/tidy.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Transforms/Utils/FunctionComparator.h>

namespace ompwave {

constexpr uint64_t LARGEST_IN_TEAM = MOST_WORDS_IN_TEAM_REDUCTION * sizeof(uint32_t);

std::optional<Reduction> Reduction::of(CallInst &call) {
  std::optional<ReductionCall> parts = ReductionCall::of(call);
  if (!parts || parts->has_destructor())
    return std::nullopt;
  Reduction reduction = {&call, {}, parts->combiner, parts->then};
  for (Value *pointer : parts->entries) {
    if (isa<ConstantPointerNull>(pointer)) {
      reduction.items.push_back({nullptr, 0});
      continue;
    }
    auto *variable = dyn_cast<AllocaInst>(pointer->stripPointerCasts());
    std::optional<TypeSize> size =
        variable ? variable->getAllocationSize(call.getDataLayout()) : std::nullopt;
    if (!size || variable->isArrayAllocation())
      return std::nullopt;
    reduction.items.push_back({variable, size->getFixedValue()});
  }
  return reduction;
}

static StructType *record_type(const Reduction &reduction) {
  SmallVector<Type *> fields;
  for (const Reduction::Item &item : reduction.items)
    if (item.variable)
      fields.push_back(item.variable->getAllocatedType());
  return StructType::get(reduction.call->getContext(), fields);
}

uint64_t Reduction::bytes() const {
  return call->getDataLayout().getTypeAllocSize(record_type(*this));
}

Function *make_combiner(Function &function) {
  LLVMContext &context = function.getContext();
  Type *pointer = PointerType::getUnqual(context);
  Function *combiner =
      Function::Create(FunctionType::get(Type::getVoidTy(context), {pointer, pointer}, false),
                       GlobalValue::InternalLinkage, "ompwave.combine", function.getParent());
  combiner->addFnAttr(Attribute::AlwaysInline);
  combiner->setConvergent();
  combiner->setDoesNotThrow();
  combiner->addFnAttr(Attribute::NoProfile);
  for (StringRef name : {"target-cpu", "target-features", "denormal-fp-math-f32"})
    if (function.hasFnAttribute(name))
      combiner->addFnAttr(function.getFnAttribute(name));
  ReturnInst::Create(context, BasicBlock::Create(context, "", combiner));
  return combiner;
}

Words::Words(Function &function, Type *type) {
  LLVMContext &context = function.getContext();
  count = divideCeil(function.getDataLayout().getTypeAllocSize(type), sizeof(uint32_t));
  Type *block = ArrayType::get(Type::getInt32Ty(context), count);
  for (Value **variable : {&own, &other}) {
    *variable = stack_variable(function, block, "words");
    cast<AllocaInst>((*variable)->stripPointerCasts())->setAlignment(Align(16));
  }
  combiner = make_combiner(function);
}

SmallVector<Value *> Words::arguments() const {
  return {own, other, ConstantInt::get(Type::getInt32Ty(own->getContext()), count), combiner};
}

Value *Words::make_room_for_waves(uint32_t more) const {
  Module &module = *combiner->getParent();
  uint32_t waves = MAX_THREADS_PER_TEAM / wave_size_of(*combiner);
  Type *word = Type::getInt32Ty(module.getContext());
  GlobalVariable *room =
      lds_variable(module, StructType::get(ArrayType::get(word, more),
                                           ArrayType::get(ArrayType::get(word, count), waves)));
  room->setName(ROOM_FOR_WAVES);
  return room;
}

static void fill_combiner(const Words &words, const Reduction &reduction) {
  Function &function = *words.combiner;
  IRBuilder<> builder(function.getEntryBlock().getTerminator());
  SmallVector<Value *> lists;
  for (Value &record : function.args()) {
    Type *list_type = ArrayType::get(builder.getPtrTy(), reduction.items.size());
    lists.push_back(stack_variable(function, list_type, "list"));
    unsigned field = 0;
    for (auto [place, item] : enumerate(reduction.items))
      builder.CreateStore(item.variable
                              ? builder.CreateStructGEP(record_type(reduction), &record, field++)
                              : ConstantPointerNull::get(builder.getPtrTy()),
                          builder.CreateConstGEP2_32(list_type, lists.back(), 0, place));
  }
  CallInst *call = builder.CreateCall(reduction.combiner, lists);
  InlineFunctionInfo brought;
  InlineFunction(*call, brought, true);
  stripDebugInfo(function);
  promote_variables(function);
}

// Copies the private variables into the block before the call, and back where its result counts.
static CallInst *replace_call(const Reduction &reduction, const Words &words, StringRef name,
                              ArrayRef<Value *> more_arguments) {
  fill_combiner(words, reduction);
  IRBuilder<> before(reduction.call);
  IRBuilder<> after(&*reduction.then->getFirstInsertionPt());
  unsigned field = 0;
  for (const Reduction::Item &item : reduction.items) {
    if (!item.variable)
      continue;
    Value *place = before.CreateStructGEP(record_type(reduction), words.own, field++);
    Align align =
        reduction.call->getDataLayout().getABITypeAlign(item.variable->getAllocatedType());
    before.CreateMemCpy(place, align, item.variable, item.variable->getAlign(), item.size);
    after.CreateMemCpy(item.variable, item.variable->getAlign(), place, align, item.size);
  }
  SmallVector<Value *> arguments = words.arguments();
  append_range(arguments, more_arguments);
  CallInst *call = call_library(before, name, reduction.call->getType(), arguments);
  reduction.call->replaceAllUsesWith(call);
  reduction.call->eraseFromParent();
  return call;
}

static bool is_over_aligned(const Reduction &reduction) {
  return any_of(reduction.items, [](const Reduction::Item &item) {
    return item.variable && item.variable->getAlign() > 16;
  });
}

void type_reductions_in_team(Function &body) {
  for (CallInst *call : calls_of(body, PARALLEL_REDUCE))
    if (std::optional<Reduction> reduction = Reduction::of(*call);
        reduction && !is_over_aligned(*reduction) && reduction->bytes() <= LARGEST_IN_TEAM)
      replace_call(*reduction, Words(body, record_type(*reduction)), "__ompwave_reduce_in_team",
                   {});
}

static void drop_unused_buffer(Function &kernel) {
  for (CallInst *buffer : calls_of(kernel, "__kmpc_reduction_get_fixed_buffer"))
    if (buffer->use_empty())
      buffer->eraseFromParent();
}

bool type_reduction_in_grid(const Kernel &kernel, const Reduction &reduction) {
  if (reduction.bytes() > LARGEST_TYPED_REDUCTION || is_over_aligned(reduction))
    return false;
  Function &function = *kernel.function;
  Words words(function, record_type(reduction));
  Value *records = reduction.call->getArgOperand(2);
  StructType *record = record_type(reduction);
  const std::optional<Originals> originals = Originals::of(
      *reduction.then,
      map_to_vector(reduction.items, [](Reduction::Item item) { return item.variable; }));
  CallInst *call = replace_call(reduction, words, "__ompwave_reduce_in_grid",
                                {words.make_room_for_waves(1), kernel.init->getArgOperand(1),
                                 records, ConstantInt::get(records->getType(), 1)});
  drop_unused_buffer(function);
  if (originals)
    originals->load_early(kernel, *call, record, words.own, words.combiner);
  kernel.set(Setting::REDUCTION_DATA_SIZE, static_cast<int64_t>(words.count * sizeof(uint32_t)));
  promote_variables(function);
  return true;
}

// A length stands in the list as a pointer.
static bool goes_with(const Value *entry, const SmallPtrSetImpl<const Value *> &arrays) {
  return arrays.contains(entry->stripPointerCasts()) ||
         llvm::Operator::getOpcode(entry) == Instruction::IntToPtr;
}

bool can_type_without(CallInst &call, const SmallPtrSetImpl<const Value *> &arrays) {
  const std::optional<ReductionCall> reduction = ReductionCall::of(call);
  if (!reduction || reduction->has_destructor())
    return false;
  Reduction rest = {&call, {}, nullptr, nullptr};
  for (Value *entry : reduction->entries) {
    auto *variable = dyn_cast<AllocaInst>(entry->stripPointerCasts());
    if (goes_with(entry, arrays))
      continue;
    if (!variable || variable->isArrayAllocation())
      return false;
    rest.items.push_back({variable, 0});
  }
  return !is_over_aligned(rest) &&
         rest.bytes() <= (reduction->is_across_teams() ? LARGEST_TYPED_REDUCTION : LARGEST_IN_TEAM);
}

// The combiner's loop over an array begins by asking whether that is empty.
static void skip_in_combiner(Function &combiner, unsigned place) {
  promote_variables(combiner);
  const DataLayout &layout = combiner.getDataLayout();
  for (Instruction &each : instructions(combiner)) {
    const auto *first = isa<ICmpInst>(each) ? dyn_cast<LoadInst>(each.getOperand(0)) : nullptr;
    if (first && first->getType()->isPointerTy() &&
        first->getPointerOperand()->getPointerOffsetFrom(combiner.getArg(0), layout) ==
            place * layout.getPointerSize())
      each.replaceAllUsesWith(ConstantInt::getTrue(each.getType()));
  }
}

// A reduction that was inlined or cloned shares its functions with the one that it came from.
static void take_own_combiner(ReductionCall &reduction) {
  ValueToValueMapTy of_combiner;
  ValueToValueMapTy of_shuffle;
  Function *own = CloneFunction(reduction.combiner, of_combiner);
  of_shuffle[reduction.combiner] = own;
  reduction.combiner = own;
  reduction.shuffle->set(
      CloneFunction(cast<Function>((*reduction.shuffle)->stripPointerCasts()), of_shuffle));
}

void take_out_of_reduction(const Kernel &kernel, CallInst &call,
                           const SmallPtrSetImpl<const Value *> &arrays) {
  ReductionCall reduction =
      *ReductionCall::of(call); // NOLINT(bugprone-unchecked-optional-access): see can_type_without
  take_own_combiner(reduction);
  for (auto [place, entry] : enumerate(reduction.entries))
    if (goes_with(entry, arrays))
      skip_in_combiner(*reduction.combiner, place);
  for (Instruction &each : *call.getParent())
    if (isa<StoreInst>(each) && goes_with(each.getOperand(0), arrays) &&
        getUnderlyingObject(each.getOperand(1)) == (*reduction.list)->stripPointerCasts())
      each.setOperand(0, Constant::getNullValue(each.getOperand(0)->getType()));
  if (reduction.is_across_teams())
    kernel.set(Setting::REDUCTION_DATA_SIZE, 0); // typing the rest sets it again
  if (all_of(reduction.entries, [&](Value *entry) { return goes_with(entry, arrays); })) {
    call.replaceAllUsesWith(ConstantInt::get(call.getType(), 0));
    call.eraseFromParent();
    drop_unused_buffer(*kernel.function);
  }
}

// The variables of the kernel that the region's reduction combines into, in order.
static SetVector<const Value *> targets_of(const Region &region, const Reduction &in_team) {
  DominatorTree dominators(*region.body);
  SetVector<const Value *> targets;
  for (Instruction &each : instructions(*region.body)) {
    if (!dominators.dominates(in_team.then, each.getParent()))
      continue;
    for (Value *operand : each.operands())
      if (auto *parameter = dyn_cast<Argument>(getUnderlyingObject(operand));
          parameter && parameter->getArgNo() >= 2)
        targets.insert(getUnderlyingObject(region.captures[parameter->getArgNo() - 2]));
  }
  return targets;
}

static bool have_same_operators(const Reduction &one, const Reduction &other) {
  GlobalNumberState numbers;
  return FunctionComparator(one.combiner, other.combiner, &numbers).compare() == 0;
}

void leave_reduction_to_teams(const Kernel &kernel) {
  SmallVector<CallInst *> forks = forks_in(*kernel.function);
  SmallVector<CallInst *> grid_calls = calls_of(*kernel.function, TEAMS_REDUCE);
  if (forks.size() != 1 || grid_calls.size() != 1 ||
      calls_of(*kernel.function, DISTRIBUTE_INIT).empty())
    return;
  std::optional<Region> region = Region::of(*forks[0]);
  std::optional<Reduction> in_grid = Reduction::of(*grid_calls[0]);
  if (!region || !in_grid)
    return;
  for (CallInst *call : calls_of(*region->body, PARALLEL_REDUCE)) {
    std::optional<Reduction> in_team = Reduction::of(*call);
    if (!in_team || !have_same_operators(*in_team, *in_grid) ||
        !equal(targets_of(*region, *in_team),
               map_range(in_grid->items, [](Reduction::Item item) { return item.variable; }))) {
      remark_missed(*call, "each team reduces twice: its reduction and that of `teams` differ");
      continue;
    }
    remark(*call, "each thread keeps its own total until the teams combine");
    call->replaceAllUsesWith(ConstantInt::get(call->getType(), 1));
    call->eraseFromParent();
  }
  promote_variables(*region->body);
}

} // namespace ompwave
