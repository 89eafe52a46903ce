// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Recognises clang's worksharing loops, and gives them other bounds and steps.
#include "lower/static_loop.h"

#include "support/grid_share.h"
#include "support/reduction_call.h"

namespace ompwave {

using namespace PatternMatch;

enum {
  STATIC_CHUNKED = 33,
  STATIC = 34,
  DYNAMIC = 35,
  GUIDED = 36,
  DISTRIBUTE_CHUNKED = 91,
  DISTRIBUTE = 92
};

static bool is_load_of(const Value *value, const CallInst &init, init_argument variable) {
  const auto *load = dyn_cast<LoadInst>(value);
  return load && load->getPointerOperand()->stripPointerCasts() ==
                     init.getArgOperand(variable)->stripPointerCasts();
}

bool starts_at_lower_bound(const PHINode &index, const CallInst &init) {
  return any_of(index.incoming_values(),
                [&](const Value *value) { return is_load_of(value, init, INIT_LOWER); });
}

std::optional<StaticLoop> StaticLoop::of(CallInst &init) {
  DominatorTree dominators(*init.getFunction());
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    BasicBlock *entry = nullptr;
    BasicBlock *latch = nullptr;
    auto *test = dyn_cast<BranchInst>(loop->getHeader()->getTerminator());
    if (loop->getParentLoop() != loops.getLoopFor(init.getParent()) ||
        !loop->getIncomingAndBackEdge(entry, latch) || !test || !test->isConditional() ||
        loop->contains(test->getSuccessor(1)))
      continue;
    for (PHINode &index : loop->getHeader()->phis()) {
      if (!is_load_of(index.getIncomingValueForBlock(entry), init, INIT_LOWER))
        continue;
      Value *next = index.getIncomingValueForBlock(latch);
      Value *amount = nullptr;
      if (is_load_of(next, init, INIT_LOWER)) // clang's loop over the chunks of a team
        return StaticLoop{&init, &index, nullptr, test};
      if (match(next, m_Add(m_Specific(&index), m_Value(amount))) &&
          (match(amount, m_One()) || is_load_of(amount, init, INIT_STRIDE)))
        return StaticLoop{&init, &index, cast<BinaryOperator>(next), test};
    }
  }
  return std::nullopt;
}

static uint64_t schedule_of(const CallInst &init) {
  constexpr uint64_t WITHOUT_MODIFIERS = 0xff;
  const auto *schedule = dyn_cast<ConstantInt>(init.getArgOperand(INIT_SCHEDULE));
  return schedule ? schedule->getZExtValue() & WITHOUT_MODIFIERS : 0;
}

bool leaves_chunks_open(const CallInst &init) {
  uint64_t schedule = schedule_of(init);
  return schedule == STATIC || schedule == DISTRIBUTE ||
         (schedule == STATIC_CHUNKED && match(init.getArgOperand(INIT_CHUNK), m_One()));
}

bool end_after_one_trip(Loop &chunks) {
  BasicBlock *exit = chunks.getExitBlock();
  BasicBlock *latch = chunks.getLoopLatch();
  if (!exit || !latch || !exit->phis().empty())
    return false;
  // A value that the loop carries is used after it as the header's, so that goes through memory.
  for (PHINode &carried : make_early_inc_range(chunks.getHeader()->phis())) {
    AllocaInst *slot = DemotePHIToStack(&carried);
    auto *value =
        cast<LoadInst>(*find_if(slot->users(), [](User *user) { return isa<LoadInst>(user); }));
    Value *after = IRBuilder<>(exit, exit->begin()).CreateLoad(value->getType(), slot);
    value->replaceUsesWithIf(
        after, [&](Use &use) { return !chunks.contains(cast<Instruction>(use.getUser())); });
  }
  latch->getTerminator()->setSuccessor(0, exit);
  return true;
}

enum { DISPATCH_LOWER = 3, DISPATCH_UPPER, DISPATCH_CHUNK = 6 };

bool draws_single_iterations(const CallInst &dispatch) {
  return (schedule_of(dispatch) == DYNAMIC || schedule_of(dispatch) == GUIDED) &&
         match(dispatch.getArgOperand(DISPATCH_CHUNK), m_One());
}

void make_static(CallInst &dispatch) {
  Function &function = *dispatch.getFunction();
  CallInst &next = *calls_of(function, "__kmpc_dispatch_next_")[0];
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  if (!end_after_one_trip(*loops.getLoopFor(next.getParent())))
    return;
  IRBuilder<> builder(&dispatch);
  // The variables for the last iteration, the bounds and the stride follow the caller's number.
  SmallVector<Value *> arguments(next.args());
  arguments[1] = dispatch.getArgOperand(1); // that number is loaded anew for each call
  arguments.insert(arguments.begin() + INIT_SCHEDULE, builder.getInt32(STATIC));
  arguments.append(2, dispatch.getArgOperand(DISPATCH_CHUNK));
  builder.CreateStore(dispatch.getArgOperand(DISPATCH_LOWER), arguments[INIT_LOWER]);
  builder.CreateStore(dispatch.getArgOperand(DISPATCH_UPPER), arguments[INIT_UPPER]);
  call_library(builder, (FOR_INIT + callee_name(dispatch).drop_front(DISPATCH_INIT.size())).str(),
               builder.getVoidTy(), arguments);
  next.replaceAllUsesWith(builder.getInt32(1));
  for (CallInst *call : calls_of(function, "__kmpc_dispatch_"))
    call->eraseFromParent();
}

bool StaticLoop::has_no_chunks() const { return step && leaves_chunks_open(*init); }

bool StaticLoop::has_default_chunks() const {
  Value *chunk = nullptr;
  return schedule_of(*init) == DISTRIBUTE_CHUNKED &&
         match(init->getArgOperand(INIT_CHUNK), m_ZExtOrSExtOrSelf(m_Value(chunk))) &&
         callee_name(*chunk) == "__kmpc_get_hardware_num_threads_in_block";
}

// The call that ends a loop does nothing in ompwave, so those of other loops may go too.
void StaticLoop::drop_runtime() const {
  Function &function = *init->getFunction();
  Value *chunk = init->getArgOperand(INIT_CHUNK);
  bool is_default = has_default_chunks();
  init->eraseFromParent();
  if (is_default) {
    auto *call = cast<Instruction>(isa<CastInst>(chunk) ? cast<User>(chunk)->getOperand(0) : chunk);
    call->replaceAllUsesWith(PoisonValue::get(call->getType()));
    call->eraseFromParent();
  }
  for (StringRef name : {"__kmpc_for_static_fini", "__kmpc_distribute_static_fini"})
    for (CallInst *fini : calls_of(function, name))
      fini->eraseFromParent();
}

Value *StaticLoop::spread_over_grid(Value *size) const {
  IRBuilder<> builder(init);
  Type *type = index->getType();
  Value *last = builder.CreateLoad(type, init->getArgOperand(INIT_UPPER), "last");
  const GridShare share(builder, size, last);
  Value *first = share.first;
  Value *stride = share.stride;
  Value *is_last = builder.CreateZExt(
      builder.CreateAnd(
          builder.CreateICmpULE(first, last),
          builder.CreateIsNull(builder.CreateURem(builder.CreateSub(last, first), stride))),
      builder.getInt32Ty());
  builder.CreateStore(first, init->getArgOperand(INIT_LOWER));
  builder.CreateStore(is_last, init->getArgOperand(INIT_IS_LAST));

  if (calls_of(*init->getFunction(), TEAMS_REDUCE).empty()) {
    builder.SetInsertPoint(test);
    test->setCondition(builder.CreateICmpULE(index, last));
    // A loop of 32 bits may end close to its type's limit. Its count fits, so all ones is beyond
    // it.
    builder.SetInsertPoint(step);
    step->replaceAllUsesWith(
        type->isIntegerTy(64) ? builder.CreateAdd(index, stride)
                              : builder.CreateBinaryIntrinsic(Intrinsic::uadd_sat, index, stride));
  } else {
    // Here a thread has many iterations. With their number known, the loop can be unrolled.
    Value *count = builder.CreateSelect(
        builder.CreateICmpULE(first, last),
        builder.CreateAdd(builder.CreateUDiv(builder.CreateSub(last, first), stride),
                          ConstantInt::get(type, 1)),
        ConstantInt::get(type, 0));
    builder.SetInsertPoint(index);
    PHINode *left = builder.CreatePHI(type, 2, "left");
    builder.SetInsertPoint(test);
    test->setCondition(builder.CreateIsNotNull(left));
    builder.SetInsertPoint(step);
    for (auto [value, before] : zip(index->incoming_values(), index->blocks()))
      left->addIncoming(value == step ? builder.CreateSub(left, ConstantInt::get(type, 1)) : count,
                        before);
    step->replaceAllUsesWith(builder.CreateNUWAdd(index, stride));
  }
  step->eraseFromParent();
  drop_runtime();
  return is_last;
}

} // namespace ompwave
