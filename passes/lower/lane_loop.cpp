// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//   for (k = 0; k <= last; k++)                for (k = rank; k <= last; k += lanes)
//     sum += a[k];                     =>        own += a[k];
//                                              sum = __ompwave_reduce_in_group(own);
#include "lower/lane_loop.h"

#include "lower/reductions.h"

namespace ompwave {

void Group::synchronise(IRBuilder<> &builder) const {
  call_library(builder, "__ompwave_synchronise_group", builder.getVoidTy(),
               {lanes, builder.getInt32(may_be_team ? 1 : 0)});
}

SCEVExpander make_expander(ScalarEvolution &evolution, [[maybe_unused]] const DataLayout &layout) {
#if LLVM_VERSION_MAJOR < 22
  return SCEVExpander(evolution, layout, "lanes");
#else
  return SCEVExpander(evolution, "lanes");
#endif
}

LaneLoop::LaneLoop(const InnerLoop &inner, ScalarEvolution &evolution)
    : inner(inner), before(inner.loop->getLoopPreheader()), header(inner.loop->getHeader()),
      latch(inner.loop->getLoopLatch()), exit(inner.loop->getExitBlock()) {
  Instruction *place = before->getTerminator();
  SCEVExpander expander = make_expander(evolution, place->getDataLayout());
  auto expand = [&](const SCEV *value) { return expander.expandCodeFor(value, nullptr, place); };
  IRBuilder<> builder(place);
  Type *word = builder.getInt64Ty();
  last = expand(inner.last);
  last = builder.CreateZExt(last, last->getType()->getIntegerBitWidth() < 32 ? builder.getInt32Ty()
                                                                             : last->getType());
  for (auto [counter, step] : inner.counters)
    steps.push_back(expand(step));
  for (auto [result, value] : inner.final_values) {
    result->replaceAllUsesWith(expand(value));
    result->eraseFromParent();
  }
  is_in_order = builder.getFalse();
  for (const SCEVPredicate *assumption : inner.assumptions)
    is_in_order = builder.CreateOr(expander.expandCodeForPredicate(assumption, place), is_in_order);
  for (const auto &[one, other] : inner.may_overlap) {
    SmallVector<Value *> arguments = {builder.CreateZExt(last, word)};
    for (const InnerLoop::Address &address : {one, other})
      append_range(arguments,
                   std::array<Value *, 3>{builder.CreatePtrToInt(expand(address.first), word),
                                          expand(address.step), builder.getInt64(address.size)});
    is_in_order =
        builder.CreateOr(builder.CreateIsNotNull(call_library(builder, "__ompwave_may_overlap",
                                                              builder.getInt32Ty(), arguments)),
                         is_in_order);
  }
}

static Value *stepped(IRBuilder<> &builder, Value *value, Value *step, Value *times) {
  Value *distance = builder.CreateMul(step, builder.CreateZExtOrTrunc(times, step->getType()));
  return value->getType()->isPointerTy() ? builder.CreatePtrAdd(value, distance)
                                         : builder.CreateAdd(value, distance);
}

// Each lane's totals go in, and all lanes get the group's.
static SmallVector<Value *> reduce(IRBuilder<> &builder, const InnerLoop &inner, const Group &group,
                                   ArrayRef<Value *> totals) {
  SmallVector<Type *> types;
  for (Value *total : totals)
    types.push_back(total->getType());
  StructType *record = StructType::get(builder.getContext(), types);
  const Words words(*builder.GetInsertBlock()->getParent(), record);
  IRBuilder<> combiner(words.combiner->front().getTerminator());
  for (auto [field, sum] : enumerate(inner.sums)) {
    Value *into = combiner.CreateStructGEP(record, words.combiner->getArg(0), field);
    Value *from = combiner.CreateStructGEP(record, words.combiner->getArg(1), field);
    combiner.CreateStore(combine(combiner, sum.steps.op, combiner.CreateLoad(types[field], into),
                                 combiner.CreateLoad(types[field], from)),
                         into);
    builder.CreateStore(totals[field], builder.CreateStructGEP(record, words.own, field));
  }
  SmallVector<Value *> arguments = words.arguments();
  arguments.push_back(group.lanes);
  if (group.may_be_team)
    arguments.push_back(words.make_room_for_waves(0));
  call_library(builder,
               group.may_be_team ? "__ompwave_reduce_in_group" : "__ompwave_reduce_in_lanes",
               builder.getVoidTy(), arguments);
  SmallVector<Value *> results;
  for (auto [field, type] : enumerate(types))
    results.push_back(builder.CreateLoad(type, builder.CreateStructGEP(record, words.own, field)));
  return results;
}

// Lanes without an iteration in the last round wait after the loop, and must not be waited for.
void LaneLoop::add_meetings(Value *lanes) const {
  if (inner.meeting_points.empty())
    return;
  IRBuilder<> builder(header, header->begin());
  PHINode *others = builder.CreatePHI(last->getType(), 2, "others");
  builder.SetInsertPoint(latch->getTerminator());
  others->addIncoming(last, before);
  others->addIncoming(builder.CreateSub(others, builder.CreateZExt(lanes, last->getType())), latch);
  for (Instruction *point : inner.meeting_points) {
    builder.SetInsertPoint(point);
    call_library(builder, "__ompwave_synchronise_round", builder.getVoidTy(),
                 {lanes, builder.CreateZExt(others, builder.getInt64Ty())});
  }
}

void LaneLoop::share_out(const Group &group, bool must_synchronise) const {
  IRBuilder<> builder(before->getTerminator());
  Type *type = last->getType();
  if (must_synchronise)
    group.synchronise(builder);
  Value *lanes = builder.CreateSelect(is_in_order, builder.getInt32(1), group.lanes);
  Value *rank = builder.CreateZExt(group.rank, type);
  Value *takes_part = builder.CreateAnd(builder.CreateICmpULE(rank, last),
                                        builder.CreateICmpULT(group.rank, lanes));
  // With the number of a lane's iterations known, the loop can be unrolled.
  Value *at_first = builder.CreateSub(last, rank);
  at_first = group.may_be_team
                 ? builder.CreateUDiv(at_first, builder.CreateZExt(lanes, type))
                 : builder.CreateLShr(
                       at_first, builder.CreateZExt(builder.CreateBinaryIntrinsic(
                                                        Intrinsic::cttz, lanes, builder.getTrue()),
                                                    type));
  IRBuilder<> again(latch->getTerminator());
  for (auto [counter, step] : zip(inner.counters, steps)) {
    PHINode &value = *counter.first;
    const auto *old = dyn_cast<OverflowingBinaryOperator>(value.getIncomingValueForBlock(latch));
    value.setIncomingValueForBlock(
        before, stepped(builder, value.getIncomingValueForBlock(before), step, group.rank));
    Value *next = stepped(again, &value, step, lanes);
    // Beyond the last iteration the value is not used. With a step of 1, the distance fits.
    if (old && old->hasNoSignedWrap() && isa<ConstantInt>(step) &&
        cast<ConstantInt>(step)->isOne() && type == value.getType())
      cast<Instruction>(next)->setHasNoSignedWrap();
    value.setIncomingValueForBlock(latch, next);
  }
  add_meetings(lanes);
  PHINode *left = IRBuilder<>(header, header->begin()).CreatePHI(type, 2, "left");
  left->addIncoming(at_first, before);
  left->addIncoming(again.CreateSub(left, ConstantInt::get(type, 1)), latch);
  auto *test = cast<BranchInst>(latch->getTerminator());
  test->setCondition(test->getSuccessor(0) == header ? again.CreateIsNotNull(left)
                                                     : again.CreateIsNull(left));
  test->setMetadata(LLVMContext::MD_loop, nullptr);

  IRBuilder<> after(exit, exit->begin());
  const SmallVector<PHINode *> results(make_pointer_range(exit->phis()));
  SmallVector<Value *> totals;
  for (const InnerLoop::Sum &sum : inner.sums) {
    for (Instruction *step : sum.steps.steps)
      step->dropPoisonGeneratingFlags();
    Value *start = builder.CreateSelect(builder.CreateIsNull(group.rank),
                                        sum.value->getIncomingValueForBlock(before),
                                        identity_of(sum.steps.op, sum.value->getType()));
    sum.value->setIncomingValueForBlock(before, start);
    PHINode *total = after.CreatePHI(start->getType(), 2);
    total->addIncoming(start, before);
    total->addIncoming(sum.value->getIncomingValueForBlock(latch), latch);
    totals.push_back(total);
  }
  builder.CreateCondBr(takes_part, header, exit);
  before->getTerminator()->eraseFromParent();
  after.SetInsertPoint(exit, exit->getFirstInsertionPt());
  const SmallVector<Value *> sums = totals.empty() ? totals : reduce(after, inner, group, totals);
  if (must_synchronise)
    group.synchronise(after);
  for (PHINode *result : results) {
    for (auto [total, sum] : zip(totals, sums))
      if (cast<PHINode>(total)->getIncomingValue(1) == result->getIncomingValue(0))
        result->replaceAllUsesWith(sum);
    result->eraseFromParent();
  }
}

} // namespace ompwave
