// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Before:                                     After:
//
//   __kmpc_for_static_loop(body, count);        __kmpc_for_static_init(&lower, &upper, &stride);
//                                               for (i = lower; i < count; i += stride)
//                                                 body(i);
//                                               __kmpc_barrier();
//
// flang 22 leaves out the barrier of `do`, and does not say whether the loop has `nowait`. It also
// takes a loop with `ordered` for any other.
#include "fortran/steps.h"

#include "lower/static_loop.h"
#include "repair/callees.h"
#include "support/reduction_call.h"

namespace ompwave {

using namespace PatternMatch;

enum { LOOP_IDENT, LOOP_BODY, LOOP_RECORD, LOOP_COUNT };
enum Schedule { AMONG_THREADS = 33, AMONG_TEAMS = 92, ACROSS_GRID = 93 };

// Whether the threads meet anyway, before any of them runs more of the program.
static bool is_followed_by_barrier(Instruction &loop, bool is_in_region) {
  for (Instruction *each = loop.getNextNode(); each;) {
    if (isa<ReturnInst>(each))
      return is_in_region;
    if (callee_name(*each) == PARALLEL_REDUCE || callee_name(*each) == "__kmpc_barrier")
      return true;
    const auto *store = dyn_cast<StoreInst>(each);
    const bool fills_list =
        store && isa<AllocaInst>(store->getValueOperand()->stripPointerCasts()) &&
        isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand()));
    if (each->mayReadOrWriteMemory() && !fills_list)
      return false;
    BasicBlock *next = each->getParent()->getSingleSuccessor();
    if (each->isTerminator() && (!next || !next->getSinglePredecessor()))
      return false;
    each = each->isTerminator() ? &next->front() : each->getNextNode();
  }
  return false;
}

static void add_barrier(CallInst &loop) {
  if (is_followed_by_barrier(loop, fork_of(*loop.getFunction()) != nullptr))
    return;
  IRBuilder<> builder(loop.getNextNode());
  builder.SetCurrentDebugLocation(loop.getDebugLoc());
  call_library(builder, "__kmpc_barrier", builder.getVoidTy(),
               {loop.getArgOperand(LOOP_IDENT), builder.getInt32(0)});
}

static bool has_ordered_region(Function &body) {
  return any_of(functions_under(body),
                [](Function *each) { return !calls_of(*each, "__kmpc_ordered").empty(); });
}

static void run_in_order(CallInst &loop, StringRef suffix) {
  IRBuilder<> builder(&loop);
  call_library(builder, ("__ompwave_ordered_loop_" + suffix).str(), builder.getVoidTy(),
               SmallVector<Value *>(loop.arg_begin(), loop.arg_begin() + LOOP_COUNT + 1));
}

static void write_loop(CallInst &loop, Function &body, Schedule schedule, StringRef suffix) {
  Function &function = *loop.getFunction();
  Value *count = loop.getArgOperand(LOOP_COUNT);
  Type *type = count->getType();
  Value *one = ConstantInt::get(type, 1);
  IRBuilder<> builder(&loop);
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(builder.CreateIsNotNull(count), &loop, false));
  builder.SetCurrentDebugLocation(loop.getDebugLoc());
  auto variable = [&](Value *initial) {
    Value *place = stack_variable(function, initial->getType(), "loop");
    builder.CreateStore(initial, place);
    return place;
  };
  Value *last = builder.CreateSub(count, one);
  Value *lower = variable(ConstantInt::get(type, 0));
  Value *upper = variable(last);
  Value *stride = variable(one);
  call_library(builder, ((schedule == AMONG_TEAMS ? DISTRIBUTE_INIT : FOR_INIT) + suffix).str(),
               builder.getVoidTy(),
               {loop.getArgOperand(LOOP_IDENT), builder.getInt32(0), builder.getInt32(schedule),
                variable(builder.getInt32(0)), lower, upper, stride, one, one});
  Value *first = builder.CreateLoad(type, lower);
  Value *bound = schedule == AMONG_TEAMS ? builder.CreateLoad(type, upper) : last;
  Value *step = schedule == AMONG_TEAMS ? one : builder.CreateLoad(type, stride);

  BasicBlock *entry = builder.GetInsertBlock();
  BasicBlock *exit = entry->splitBasicBlock(entry->getTerminator());
  BasicBlock *test = BasicBlock::Create(loop.getContext(), "", &function, exit);
  BasicBlock *work = BasicBlock::Create(loop.getContext(), "", &function, exit);
  entry->getTerminator()->setSuccessor(0, test);
  builder.SetInsertPoint(test);
  PHINode *index = builder.CreatePHI(type, 2, "index");
  builder.CreateCondBr(builder.CreateICmpULE(index, bound), work, exit);
  builder.SetInsertPoint(work);
  builder.CreateCall(&body, {index, loop.getArgOperand(LOOP_RECORD)});
  index->addIncoming(first, entry);
  index->addIncoming(builder.CreateAdd(index, step), work);
  builder.CreateBr(test);
}

static void expand(CallInst &loop, Schedule schedule, StringRef suffix) {
  if (schedule == AMONG_THREADS)
    add_barrier(loop);
  // The chunks lie between the counts and the last argument. The library serves those.
  const auto chunks = drop_end(drop_begin(loop.args(), LOOP_COUNT + (schedule == AMONG_TEAMS ? 1 : 2)));
  auto *body = dyn_cast<Function>(loop.getArgOperand(LOOP_BODY));
  if (!body || body->arg_size() != 2 ||
      !all_of(chunks, [](Value *chunk) { return match(chunk, m_Zero()); }))
    return;
  if (schedule == AMONG_THREADS && has_ordered_region(*body))
    run_in_order(loop, suffix);
  else
    write_loop(loop, *body, schedule, suffix);
  auto *threads = dyn_cast<Instruction>(loop.getArgOperand(LOOP_COUNT + 1));
  loop.eraseFromParent();
  while (threads && threads->use_empty()) { // a call, and perhaps its cast
    Instruction *unused = threads;
    threads = isa<CastInst>(unused) ? dyn_cast<Instruction>(unused->getOperand(0)) : nullptr;
    unused->eraseFromParent();
  }
}

void expand_loops(Module &module) {
  const std::pair<StringRef, Schedule> kinds[] = {
      {"__kmpc_for_static_loop_", AMONG_THREADS},
      {"__kmpc_distribute_static_loop_", AMONG_TEAMS},
      {"__kmpc_distribute_for_static_loop_", ACROSS_GRID}};
  for (auto [prefix, schedule] : kinds)
    for (CallInst *loop : calls_of(module, prefix))
      expand(*loop, schedule, callee_name(*loop).drop_front(prefix.size()));
}

CallInst *loop_across_grid(Function &function) {
  for (CallInst *init : calls_of(function, FOR_INIT))
    if (match(init->getArgOperand(INIT_SCHEDULE), m_SpecificInt(ACROSS_GRID)))
      return init;
  return nullptr;
}

} // namespace ompwave
