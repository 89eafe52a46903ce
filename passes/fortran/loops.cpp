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
#include "support/remarks.h"

namespace ompwave {

using namespace PatternMatch;

enum { LOOP_IDENT, LOOP_BODY, LOOP_RECORD, LOOP_COUNT };
enum Schedule { AMONG_THREADS = 33, AMONG_TEAMS = 92, ACROSS_GRID = 93 };

// The index's type follows in each name.
constexpr StringLiteral THREADS_LOOP = "__kmpc_for_static_loop_";
constexpr StringLiteral TEAMS_LOOP = "__kmpc_distribute_static_loop_";
constexpr StringLiteral GRID_LOOP = "__kmpc_distribute_for_static_loop_";

static bool calls(const CallInst &call, StringRef kind) {
  return callee_name(call).starts_with(kind);
}

bool is_flang_loop(const CallInst &call) {
  return calls(call, THREADS_LOOP) || calls(call, TEAMS_LOOP) || calls(call, GRID_LOOP);
}

// The chunks come last but for a flag.
Use *chunk_of_teams(CallInst &loop) {
  if (calls(loop, GRID_LOOP))
    return loop.arg_end() - 3;
  return calls(loop, TEAMS_LOOP) ? loop.arg_end() - 2 : nullptr;
}

Use *chunk_of_threads(CallInst &loop) {
  return calls(loop, THREADS_LOOP) || calls(loop, GRID_LOOP) ? loop.arg_end() - 2 : nullptr;
}

static Value *chunk_in(IRBuilder<> &builder, const Use *argument) {
  return argument ? builder.CreateZExt(argument->get(), builder.getInt64Ty()) : builder.getInt64(0);
}

// Whether the threads meet anyway, before any of them runs more of the program.
static bool is_followed_by_barrier(Instruction &loop, bool is_in_region) {
  for (Instruction *each = loop.getNextNode(); each;) {
    if (isa<ReturnInst>(each))
      return is_in_region;
    if (callee_name(*each) == PARALLEL_REDUCE || callee_name(*each) == "__kmpc_barrier")
      return true;
    const auto *store = dyn_cast<StoreInst>(each);
    const bool fills_list = store &&
                            isa<AllocaInst>(store->getValueOperand()->stripPointerCasts()) &&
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
  SmallVector<Value *> arguments(loop.arg_begin(), loop.arg_begin() + LOOP_COUNT + 1);
  arguments.push_back(chunk_in(builder, chunk_of_threads(loop)));
  call_library(builder, ("__ompwave_ordered_loop_" + suffix).str(), builder.getVoidTy(), arguments);
}

// for (i = first; i <= last; i = next(i)) body(i);
static void write_iterations(IRBuilder<> &builder, CallInst &loop, Value *first, Value *last,
                             function_ref<Value *(Value *)> next) {
  BasicBlock *entry = builder.GetInsertBlock();
  BasicBlock *exit = entry->splitBasicBlock(entry->getTerminator());
  BasicBlock *test = BasicBlock::Create(loop.getContext(), "", entry->getParent(), exit);
  BasicBlock *work = BasicBlock::Create(loop.getContext(), "", entry->getParent(), exit);
  entry->getTerminator()->setSuccessor(0, test);
  builder.SetInsertPoint(test);
  PHINode *index = builder.CreatePHI(first->getType(), 2, "index");
  builder.CreateCondBr(builder.CreateICmpULE(index, last), work, exit);
  builder.SetInsertPoint(work);
  builder.CreateCall(cast<Function>(loop.getArgOperand(LOOP_BODY)),
                     {builder.CreateTrunc(index, loop.getArgOperand(LOOP_COUNT)->getType()),
                      loop.getArgOperand(LOOP_RECORD)});
  index->addIncoming(first, entry);
  index->addIncoming(next(index), work);
  builder.CreateBr(test);
}

static void write_loop_in_chunks(IRBuilder<> &builder, CallInst &loop, Schedule schedule) {
  auto next = [&](Value *index) -> Value * {
    return call_library(builder, "__ompwave_next_in_chunks", builder.getInt64Ty(),
                        {index, builder.getInt32(schedule), chunk_in(builder, chunk_of_teams(loop)),
                         chunk_in(builder, chunk_of_threads(loop))});
  };
  Value *count = builder.CreateZExt(loop.getArgOperand(LOOP_COUNT), builder.getInt64Ty());
  Value *first = next(builder.getInt64(UINT64_MAX));
  write_iterations(builder, loop, first, builder.CreateSub(count, builder.getInt64(1)), next);
}

static void write_loop(IRBuilder<> &builder, CallInst &loop, Schedule schedule, StringRef suffix) {
  Function &function = *loop.getFunction();
  Value *count = loop.getArgOperand(LOOP_COUNT);
  Type *type = count->getType();
  Value *one = ConstantInt::get(type, 1);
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
  write_iterations(builder, loop, first, bound,
                   [&](Value *index) { return builder.CreateAdd(index, step); });
}

static bool has_chunks(CallInst &loop) {
  return any_of(ArrayRef<Use *>{chunk_of_teams(loop), chunk_of_threads(loop)},
                [](const Use *chunk) { return chunk && !match(chunk->get(), m_Zero()); });
}

// A variable is its first value plus a part of the index times its step. Fortran requires that this
// does not overflow, and only then can the optimiser relate a(i + 1) to a(i).
static void forbid_overflow(Value &index) {
  for (User *user : index.users())
    if (match(user, m_CombineOr(m_UDiv(m_Specific(&index), m_Value()),
                                m_URem(m_Specific(&index), m_Value())))) {
      forbid_overflow(*user);
    } else if (match(user, m_Mul(m_Specific(&index), m_Value())) && user->hasOneUse() &&
               match(user->user_back(), m_Add(m_Specific(user), m_Value()))) {
      cast<Instruction>(user)->setHasNoSignedWrap();
      cast<Instruction>(user->user_back())->setHasNoSignedWrap();
    }
}

// trip_counts.cpp cannot check a count that flang has folded. One that has overflowed is 0, or else
// hardly a multiple of the innermost loop's.
static void check_constant_count(CallInst &loop, Value &index) {
  uint64_t count = 0;
  uint64_t inner = 0;
  if (!match(loop.getArgOperand(LOOP_COUNT), m_ConstantInt(count)) ||
      none_of(index.users(),
              [&](User *user) { return match(user, m_URem(m_Value(), m_ConstantInt(inner))); }) ||
      inner == 0)
    return;
  if (count % inner != 0)
    refuse(loop, "this collapsed loop has 2^32 iterations or more; make its variables integer(8)");
  else if (count == 0)
    warn(loop, "this collapsed loop will not run; if it has 2^32 iterations or more, make its "
               "variables integer(8)");
}

static void expand(CallInst &loop, Schedule schedule, StringRef suffix) {
  if (schedule == AMONG_THREADS)
    add_barrier(loop);
  auto *body = dyn_cast<Function>(loop.getArgOperand(LOOP_BODY));
  if (!body || body->arg_size() != 2)
    return;
  check_constant_count(loop, *body->getArg(0));
  forbid_overflow(*body->getArg(0));
  if (schedule == AMONG_THREADS && has_ordered_region(*body)) {
    run_in_order(loop, suffix);
  } else {
    IRBuilder<> builder(&loop);
    Value *has_iterations = builder.CreateIsNotNull(loop.getArgOperand(LOOP_COUNT));
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(has_iterations, &loop, false));
    builder.SetCurrentDebugLocation(loop.getDebugLoc());
    if (has_chunks(loop))
      write_loop_in_chunks(builder, loop, schedule);
    else
      write_loop(builder, loop, schedule, suffix);
  }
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
      {THREADS_LOOP, AMONG_THREADS}, {TEAMS_LOOP, AMONG_TEAMS}, {GRID_LOOP, ACROSS_GRID}};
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
