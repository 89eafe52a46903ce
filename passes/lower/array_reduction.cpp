// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//   int own[N] = {0};                              int *team = __ompwave_begin_team_array(...);
//   for (i ...) own[key[i]]++;             =>      for (i ...) atomic_add(&team[key[i]], 1);
//   reduce(own), across all threads;               __ompwave_end_team_array(team, original, ...);
//   original[:] += own[:];
//
// clang makes a copy for `teams`, and one for each construct inside it that reduces the array too.
#include "lower/array_reduction.h"

#include "lower/reduced_array.h"
#include "lower/reductions.h"
#include "lower/regions.h"
#include "support/grid_share.h"
#include "support/remarks.h"
#include "support/tidy.h"

namespace ompwave {

// Smaller arrays are faster in registers. Real sums then also keep their bits from run to run.
constexpr uint64_t LARGEST_OF_INTEGERS_IN_REGISTERS = 32;
constexpr uint64_t MOST_IN_LDS = 32768, ROOM_FOR_RUN_TIME_LENGTH = 16384;

// The same place in another array.
static Value *moved(IRBuilder<> &builder, Value *pointer, AllocaInst &copy, Value *place) {
  if (pointer->stripPointerCasts() == &copy)
    return place;
  if (auto *element = dyn_cast<GetElementPtrInst>(pointer)) {
    const SmallVector<Value *> indices(element->indices());
    return builder.CreateGEP(element->getSourceElementType(),
                             moved(builder, element->getPointerOperand(), copy, place), indices);
  }
  Value *base = builder.CreateAddrSpaceCast(&copy, pointer->getType());
  return builder.CreatePtrAdd(place, builder.CreatePtrDiff(builder.getInt8Ty(), pointer, base));
}

// Where the team's array has the element that `pointer` points to in any of the copies.
static Value *in_team_array(IRBuilder<> &builder, Value *pointer, const ReducedArray &array,
                            Value *team) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  for (auto [inner, target] : array.inner_copies)
    if (inner == objects[0])
      return moved(builder, pointer, *inner, in_team_array(builder, target, array, team));
  return moved(builder, pointer, *array.copy, team);
}

static void update_atomically(IRBuilder<> &builder, const ReducedArray &array, Value *element,
                              Value *value) {
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): obstacle has checked
  builder.CreateAtomicRMW(*atomic_form(*array.op, *array.type), element, value, {},
                          AtomicOrdering::Monotonic);
}

static Function *make_merger(Function &kernel, const ReducedArray &array) {
  IRBuilder<> builder(kernel.getContext());
  Function *merger = make_combiner(kernel);
  builder.SetInsertPoint(merger->front().getTerminator());
  update_atomically(builder, array, merger->getArg(0),
                    builder.CreateLoad(array.type, merger->getArg(1)));
  return merger;
}

static void share(const ReducedArray &array, const ReductionCall &reduction) {
  Function &kernel = *reduction.call->getFunction();
  const DataLayout &layout = kernel.getDataLayout();
  Constant *identity =
      identity_of(*array.op, array.type); // NOLINT(bugprone-unchecked-optional-access)
  IRBuilder<> builder(array.start);
  Type *word = builder.getInt64Ty();
  Value *bytes =
      builder.CreateMul(builder.CreateZExt(array.copy->getArraySize(), word),
                        builder.getInt64(layout.getTypeAllocSize(array.copy->getAllocatedType())));
  uint64_t room =
      isa<ConstantInt>(bytes) ? cast<ConstantInt>(bytes)->getZExtValue() : ROOM_FOR_RUN_TIME_LENGTH;
  Value *team = array.original;
  if (room <= array.free_lds) {
    Value *size = builder.getInt32(layout.getTypeAllocSize(array.type));
    Value *bits = builder.CreateZExt(
        builder.CreateBitCast(identity, builder.getIntNTy(array.type->getScalarSizeInBits())),
        word);
    Value *lds = lds_variable(*kernel.getParent(), ArrayType::get(builder.getInt8Ty(), room));
    Value *fits = builder.CreateICmpULE(bytes, builder.getInt64(room));
    Value *used = builder.CreateTrunc(builder.CreateSelect(fits, bytes, builder.getInt64(0)),
                                      builder.getInt32Ty());
    call_library(builder, "__ompwave_begin_team_array", builder.getVoidTy(),
                 {lds, used, size, bits});
    team = isa<Constant>(fits) ? builder.CreateAddrSpaceCast(lds, builder.getPtrTy())
                               : call_library(builder, "__ompwave_team_array_or",
                                              builder.getPtrTy(), {lds, used, array.original});
    builder.SetInsertPoint(reduction.call);
    call_library(builder, "__ompwave_end_team_array", builder.getVoidTy(),
                 {lds, used, size, bits, array.original, make_merger(kernel, array)});
  }
  for (const Update &update : array.updates) {
    builder.SetInsertPoint(update.store);
    Value *element = in_team_array(builder, update.store->getPointerOperand(), array, team);
    update.load->replaceAllUsesWith(identity);
    update_atomically(builder, array, element, update.store->getValueOperand());
    update.store->eraseFromParent();
  }
  for (const ElementLoop &loop : array.loops) {
    loop.store->eraseFromParent();
    loop.again->setCondition(
        builder.getInt1(loop.again->getSuccessor(0) != loop.again->getParent()));
  }
}

static bool is_worth_sharing(const AllocaInst &copy) {
  Type *element = copy.getAllocatedType();
  while (element->isArrayTy())
    element = element->getArrayElementType();
  const std::optional<TypeSize> size = copy.getAllocationSize(copy.getDataLayout());
  return copy.isArrayAllocation() ||
         (size && element != copy.getAllocatedType() &&
          *size > (element->isIntegerTy() ? LARGEST_OF_INTEGERS_IN_REGISTERS
                                          : LARGEST_TYPED_REDUCTION));
}

static SmallVector<AllocaInst *> copies_in(const ReductionCall &reduction) {
  SmallVector<AllocaInst *> copies;
  for (Value *entry : reduction.entries)
    if (auto *copy = dyn_cast<AllocaInst>(entry->stripPointerCasts());
        copy && is_worth_sharing(*copy))
      copies.push_back(copy);
  return copies;
}

// Nothing, unless the rest of each list can be reduced as words.
static SmallVector<ReducedArray> arrays_to_share(Function &kernel, const ReductionCall &reduction) {
  SmallVector<ReducedArray> arrays;
  SmallPtrSet<const Value *, 4> copies;
  uint64_t free_lds = MOST_IN_LDS;
  for (AllocaInst *copy : copies_in(reduction)) {
    ReducedArray &array = arrays.emplace_back();
    array.copy = copy;
    array.free_lds = free_lds;
    const uint64_t room = copy->getAllocationSize(kernel.getDataLayout())
                              .value_or(TypeSize::getFixed(ROOM_FOR_RUN_TIME_LENGTH));
    free_lds -= room <= free_lds ? room : 0;
    if (const char *why = obstacle_to_sharing(array)) {
      remark_missed(*reduction.call, Twine("each thread has a copy of a reduced array: ") + why);
      return {};
    }
    copies.insert(copy);
    for (auto [inner, target] : array.inner_copies)
      copies.insert(inner);
  }
  for (CallInst *call : calls_of(kernel, ANY_REDUCE))
    if (!can_type_without(*call, copies)) {
      remark_missed(*call,
                    "each thread has a copy of a reduced array: another variable is too large");
      return {};
    }
  return arrays;
}

void share_reduced_arrays(const Kernel &kernel) {
  Function &function = *kernel.function;
  const SmallVector<CallInst *> calls = calls_of(function, TEAMS_REDUCE);
  std::optional<ReductionCall> reduction =
      calls.size() == 1 ? ReductionCall::of(*calls[0]) : std::nullopt;
  if (!reduction || copies_in(*reduction).empty())
    return;
  inline_users_functions(function);
  merge_equal_values(function);
  reduction = ReductionCall::of(*calls[0]);
  const SmallVector<ReducedArray> arrays =
      reduction ? arrays_to_share(function, *reduction) : SmallVector<ReducedArray>();
  if (arrays.empty())
    return;
  remark(*calls[0], "each team has one copy of a reduced array, and updates it atomically");
  SmallPtrSet<const Value *, 4> copies;
  for (const ReducedArray &array : arrays) {
    share(array, *reduction); // NOLINT(bugprone-unchecked-optional-access): it has arrays
    copies.insert(array.copy);
    for (auto [inner, target] : array.inner_copies)
      copies.insert(inner);
  }
  for (CallInst *call : calls_of(function, ANY_REDUCE))
    take_out_of_reduction(kernel, *call, copies);
  merge_equal_values(function);
  drop_stack_marks(function);
  add_shape(function, SHAPE_TEAM_ARRAYS);
}

} // namespace ompwave
