// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Mends flang's reductions, or refuses them.
//
// For an array, flang's functions leave the descriptor of the other thread's copy unset. Such a
// reduction gets a new function for fetching that copy, and the teams take turns to update the
// originals.
#include "fortran/steps.h"

#include "repair/relocation.h"
#include "support/reduction_call.h"
#include "support/remarks.h"

namespace ompwave {

static AllocaInst *variable_of(Value *entry) {
  return dyn_cast<AllocaInst>(entry->stripPointerCasts());
}

static bool is_descriptor(Value *entry) {
  const AllocaInst *variable = variable_of(entry);
  return variable && is_descriptor_type(variable->getAllocatedType());
}

// flang's function has room for the other copy of each array.
static uint64_t largest_variable(Function &function) {
  uint64_t largest = 0;
  for (Instruction &each : instructions(function))
    if (auto *variable = dyn_cast<AllocaInst>(&each))
      largest = std::max(largest, size_of(*variable));
  return largest;
}

static Function *make_shuffle(const ReductionCall &reduction) {
  enum { LIST, REQUEST = 2, ACTION };
  auto &old = *cast<Function>(reduction.shuffle->get());
  Function &shuffle = *Function::Create(old.getFunctionType(), GlobalValue::InternalLinkage,
                                        "ompwave.shuffle", old.getParent());
  shuffle.setAttributes(old.getAttributes());
  LLVMContext &context = old.getContext();
  Instruction *end = ReturnInst::Create(context, BasicBlock::Create(context, "", &shuffle));
  IRBuilder<> builder(end);
  Type *pointer = builder.getPtrTy();
  Value *others =
      stack_variable(shuffle, ArrayType::get(pointer, reduction.entries.size()), "others");
  const uint64_t words = divideCeil(largest_variable(old), sizeof(uint64_t));
  for (auto [place, entry] : enumerate(reduction.entries)) {
    Value *own = builder.CreateLoad(
        pointer, builder.CreateConstGEP1_64(pointer, shuffle.getArg(LIST), place));
    Value *other = stack_variable(shuffle, variable_of(entry)->getAllocatedType(), "other");
    builder.CreateStore(other, builder.CreateConstGEP1_64(pointer, others, place));
    if (!is_descriptor(entry)) {
      call_library(
          builder, "__ompwave_fetch_bytes", builder.getVoidTy(),
          {other, own, builder.getInt64(size_of(*variable_of(entry))), shuffle.getArg(REQUEST)});
      continue;
    }
    Value *room = stack_variable(shuffle, ArrayType::get(builder.getInt64Ty(), words), "room");
    call_library(
        builder, "__ompwave_fetch_array", builder.getVoidTy(),
        {other, own, room, builder.getInt64(words * sizeof(uint64_t)), shuffle.getArg(REQUEST)});
  }
  builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(builder.CreateIsNull(shuffle.getArg(ACTION)), end, false));
  builder.CreateCall(reduction.combiner, {shuffle.getArg(LIST), others});
  return &shuffle;
}

static void take_turns(const ReductionCall &reduction) {
  const DominatorTree dominators(*reduction.call->getFunction());
  SmallVector<BasicBlock *> ends(predecessors(reduction.done));
  erase_if(ends, [&](BasicBlock *end) { return !dominators.dominates(reduction.then, end); });
  IRBuilder<> builder(SplitBlockPredecessors(reduction.done, ends, "")->getTerminator());
  call_library(builder, "__ompwave_pass_turn", builder.getVoidTy(), {});
  builder.SetInsertPoint(&*reduction.then->getFirstInsertionPt());
  call_library(builder, "__ompwave_await_turn", builder.getVoidTy(), {});
}

static void repair_arrays(const ReductionCall &reduction) {
  CallInst &call = *reduction.call;
  if (!all_of(reduction.entries, variable_of)) {
    refuse(call, "this reduction has an unknown form; reduce its arrays in a loop of their own");
    return;
  }
  IRBuilder<> builder(&call);
  const bool is_in_kernel = call.getFunction()->hasFnAttribute("kernel");
  call.replaceAllUsesWith(call_library(builder,
                                       reduction.is_across_teams() && is_in_kernel
                                           ? "__ompwave_combine_in_block"
                                           : "__ompwave_reduce_arrays_in_team",
                                       call.getType(), {*reduction.list, make_shuffle(reduction)}));
  if (reduction.is_across_teams())
    take_turns(reduction);
  remark(call, "each thread has a whole copy of this reduction's arrays");
  call.eraseFromParent();
}

// Nothing follows `teams` in a kernel, so nothing can read a variable of the kernel's own. Those
// that no region uses are values by now, and have lost their stores.
static bool loses_result(const ReductionCall &reduction) {
  Function &function = *reduction.call->getFunction();
  const DominatorTree dominators(function);
  size_t kept = 0;
  for (Instruction &each : instructions(function)) {
    if (!isa<StoreInst>(each) || !dominators.dominates(reduction.then, each.getParent()))
      continue;
    Value *original = getUnderlyingObject(each.getOperand(1));
    if (auto *parameter = dyn_cast<Argument>(original); parameter && parameter->getArgNo() >= 2)
      if (CallInst *fork = fork_of(function))
        if (const auto captures = stored_list(*fork->getArgOperand(FORK_CAPTURES), *fork);
            !captures.empty())
          original = getUnderlyingObject(captures[parameter->getArgNo() - 2]);
    kept += isa<AllocaInst>(original) ? 0 : 1;
  }
  return kept < reduction.entries.size();
}

void repair_flang_reductions(Module &module) {
  for (CallInst *call : calls_of(module, ANY_REDUCE)) {
    const std::optional<ReductionCall> reduction = ReductionCall::of(*call);
    if (!reduction)
      refuse(*call, "flang has written this reduction in a form that ompwave does not know");
    else if (any_of(reduction->entries, is_descriptor))
      repair_arrays(*reduction);
    else if (reduction->is_across_teams() && loses_result(*reduction))
      refuse(*call, "the result of this reduction would be lost, because its variable is not "
                    "mapped; add map(tofrom:), or for `do concurrent` with `reduce` write `target "
                    "teams distribute parallel do` with `reduction`");
  }
}

// flang reduces across teams inside the region, where every thread has a value.
void reduce_teams_from_region(Function &function) {
  enum { COPY_BETWEEN_WAVES = 6 };
  for (CallInst *call : calls_of(function, TEAMS_REDUCE)) {
    IRBuilder<> builder(call);
    SmallVector<Value *> arguments(call->args());
    arguments.erase(arguments.begin() + COPY_BETWEEN_WAVES);
    call->replaceAllUsesWith(
        call_library(builder, "__ompwave_reduce_teams_from_region", call->getType(), arguments));
    call->eraseFromParent();
  }
}

} // namespace ompwave
