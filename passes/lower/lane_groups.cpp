// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// All lanes of a group run the code around the inner loops, and have the same values there. Only
// the first of them stores.
//
//   for (row ...) {                          for (row = this group ...) {
//     sum = 0;                                 sum = 0;
//     simd for (k ...) sum += a[k];    =>      for (k = rank ...) ...; sum = the group's total;
//     y[row] += sum;                           new = y[row] + sum; sync; if (rank == 0) y[row] =
//     new; sync;
//   }                                        }
#include "lower/lane_groups.h"

#include "lower/lane_loop.h"
#include "lower/regions.h"
#include "support/grid_share.h"
#include "support/remarks.h"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>

namespace ompwave {

using namespace PatternMatch;

// Shorter ones are unrolled, and their thread's accesses are close enough together.
constexpr uint64_t SHORTEST_SIMD_LOOP = 16;

bool reaches_simd_loop(Function &function) {
  SetVector<Function *> functions;
  functions.insert(&function);
  for (size_t i = 0; i < functions.size(); i++)
    for (Instruction &each : instructions(*functions[i])) {
      MDNode *options = each.getMetadata(LLVMContext::MD_loop);
      if (options && (findOptionMDForLoopID(options, "llvm.loop.parallel_accesses") ||
                      findOptionMDForLoopID(options, NESTED_LOOP)))
        return true;
      if (auto *call = dyn_cast<CallInst>(&each); call && call->getCalledFunction())
        functions.insert(call->getCalledFunction());
    }
  return false;
}

// Whether it has no effect, and gives the same in each lane.
static bool is_pure(const CallBase &call) {
  if (is_math_call(call))
    return none_of(call.args(), [](const Value *each) {
      return each->getType()->isPointerTy() && !isa<AllocaInst>(getUnderlyingObject(each));
    });
  return !may_ask_for_threads(call) && (call.doesNotAccessMemory() || isa<IntrinsicInst>(call)) &&
         (!call.mayWriteToMemory() || cast<IntrinsicInst>(call).isAssumeLikeIntrinsic() ||
          call.onlyAccessesInaccessibleMemory());
}

namespace {

class Nest {
public:
  Nest(Function &kernel, CallInst &lanes) : kernel(kernel), lanes(lanes), analyses(kernel) {}

  const char *analyse(Groups groups) {
    LoopInfo &loops = analyses.get<LoopAnalysis>();
    for (Loop *loop : loops)
      if (is_spread(*loop))
        outer = loop;
    if (!outer)
      return "its form is unknown";
    if (const char *why = choose_inner_loops(*outer, groups))
      return why;
    if (inner.empty())
      return nullptr;
    for (Instruction &each : instructions(kernel))
      if (const char *why = classify(each))
        return why;
    return nullptr;
  }

  void rewrite(Groups groups) {
    if (any_of(inner, [](const InnerLoop &each) { return !each.meeting_points.empty(); }))
      groups = Groups::WITHIN_WAVE;
    ScalarEvolution &evolution = analyses.get<ScalarEvolutionAnalysis>();
    lanes.setArgOperand(GROUP_INNER_LENGTH, longest_inner_loop(evolution));
    SmallVector<LaneLoop, 2> expanded;
    for (const InnerLoop &each : inner)
      expanded.emplace_back(each, evolution);
    // Iterations of the outer loop are independent of each other.
    const bool is_alone =
        !has_other_accesses && inner.size() == 1 && inner[0].loop->getParentLoop() == outer;

    IRBuilder<> builder(lanes.getNextNode());
    lanes.setArgOperand(GROUP_MAY_BE_TEAM, builder.getInt32(groups == Groups::UP_TO_TEAM ? 1 : 0));
    const Group group = {
        &lanes, call_library(builder, "__ompwave_rank_in_group", builder.getInt32Ty(), {&lanes}),
        groups == Groups::UP_TO_TEAM};
    for (const LaneLoop &each : expanded) {
      remark(*each.latch->getTerminator(), "the lanes of a group share this loop");
      each.share_out(group, each.inner.writes && !is_alone);
    }
    for (Instruction *store : stores) {
      builder.SetInsertPoint(store->getNextNode());
      group.synchronise(builder);
      builder.SetInsertPoint(store);
      group.synchronise(builder);
      Instruction *end = SplitBlockAndInsertIfThen(builder.CreateIsNull(group.rank), store, false);
      store->moveBefore(*end->getParent(), end->getIterator());
    }
    // An empty loop forms no groups.
    Value *formed = stack_variable(kernel, lanes.getType(), "lanes");
    builder.SetInsertPoint(cast<Instruction>(formed)->getNextNode());
    builder.CreateStore(builder.getInt32(1), formed);
    builder.SetInsertPoint(lanes.getNextNode());
    builder.CreateStore(&lanes, formed);
    for (CallInst *call : calls_of(kernel, "__ompwave_reduce_in_grid"))
      call->setArgOperand(call->arg_size() - 1,
                          IRBuilder<>(call).CreateLoad(lanes.getType(), formed));
    add_shape(kernel, SHAPE_LANE_GROUPS);
  }

  SmallVector<InnerLoop, 2> inner;

private:
  static bool is_spread(const Loop &loop) {
    SetVector<Value *> sources;
    for (PHINode &value : loop.getHeader()->phis())
      sources.insert(value.getIncomingValueForBlock(loop.getLoopPreheader()));
    for (size_t i = 0; i < sources.size(); i++)
      if (callee_name(*sources[i]) == "__ompwave_first_iteration")
        return true;
      else if (isa<CastInst, BinaryOperator, MinMaxIntrinsic>(sources[i]))
        sources.insert(cast<User>(sources[i])->op_begin(), cast<User>(sources[i])->op_end());
    return false;
  }

  // The outermost ones that can be shared and gain by it. All lanes would run any other, so one
  // that was written for many threads must not be left.
  const char *choose_inner_loops(const Loop &parent, Groups groups) {
    for (Loop *loop : parent) {
      InnerLoop candidate = {};
      candidate.loop = loop;
      if (has_independent_iterations(*loop)) {
        const bool is_shared = findOptionMDForLoop(loop, SHARED_LOOP) != nullptr;
        if (const char *why = candidate.analyse(analyses))
          return why;
        const auto *last = dyn_cast<SCEVConstant>(candidate.last);
        if (is_shared ||
            (candidate.gain > 0 && (!last || last->getAPInt().uge(SHORTEST_SIMD_LOOP - 1)))) {
          inner.push_back(candidate);
          continue;
        }
        remark_missed(*loop->getLoopLatch()->getTerminator(),
                      "one lane runs this loop: it is short, or its accesses are far apart");
      }
      const size_t count = inner.size();
      if (const char *why = choose_inner_loops(*loop, groups))
        return why;
      has_serial_loop |=
          inner.size() == count &&
          analyses.get<ScalarEvolutionAnalysis>().getSmallConstantMaxTripCount(loop) - 1 >=
              SHORTEST_SIMD_LOOP;
    }
    return &parent == outer && has_serial_loop && !inner.empty() && groups == Groups::UP_TO_TEAM
               ? "all lanes would run a long loop beside it"
               : nullptr;
  }

  const Loop *inner_loop_of(const Instruction &each) const {
    for (const InnerLoop &one : inner)
      if (one.loop->contains(&each))
        return one.loop;
    return nullptr;
  }

  // Each lane has its own copy of the stack. What a shared loop writes there must not outlive it.
  bool suits_lanes(AllocaInst &variable) const {
    SetVector<Value *> pointers;
    pointers.insert(&variable);
    SmallPtrSet<const Loop *, 2> users;
    const Loop *writer = nullptr;
    const Instruction *birth = nullptr;
    for (size_t i = 0; i < pointers.size(); i++)
      for (User *user : pointers[i]->users()) {
        auto &each = *cast<Instruction>(user);
        if (isa<GetElementPtrInst, AddrSpaceCastInst>(each)) {
          pointers.insert(&each);
        } else if (each.isLifetimeStartOrEnd()) {
          birth = callee_name(each).contains("start") ? &each : birth;
        } else if (getLoadStorePointerOperand(&each) == pointers[i] || isa<CallInst>(each)) {
          users.insert(inner_loop_of(each));
          writer = each.mayWriteToMemory() && inner_loop_of(each) ? inner_loop_of(each) : writer;
        } else if (!isa<ICmpInst>(each)) {
          return false;
        }
      }
    return !writer || (users.size() == 1 && birth &&
                       (findOptionMDForLoop(writer, SHARED_LOOP) ? writer->getParentLoop() : writer)
                           ->contains(birth));
  }

  const char *classify(Instruction &each) {
    if (auto *variable = dyn_cast<AllocaInst>(&each))
      return suits_lanes(*variable) ? nullptr : "the lanes would have to share a local array";
    auto *call = dyn_cast<CallBase>(&each);
    if (call && !isa<MemIntrinsic>(call))
      return is_lowered_call(*call) || is_pure(*call)
                 ? nullptr
                 : "a function that it calls cannot be looked into, or uses OpenMP";
    if (!each.mayReadOrWriteMemory())
      return nullptr;
    if (each.isVolatile() ||
        (each.isAtomic() && (!isa<AtomicRMWInst>(each) || !each.use_empty() ||
                             cast<AtomicRMWInst>(each).getOrdering() != AtomicOrdering::Monotonic)))
      return "it has a volatile access, or an atomic one other than a plain update";
    Value *place = each.getOperand(isa<StoreInst>(each) ? 1 : 0);
    const bool is_private = isa<AllocaInst>(getUnderlyingObject(place, 0));
    if (inner_loop_of(each) || (is_private && !isa<MemTransferInst>(each)))
      return nullptr;
    has_other_accesses |= outer->contains(&each);
    if (is_private || !each.mayWriteToMemory())
      return nullptr;
    if (outer->contains(&each))
      stores.push_back(&each);
    // After the loop there are clang's stores of last values and of the result of a reduction.
    else if (each.isAtomic() || !analyses.get<DominatorTreeAnalysis>().dominates(&lanes, &each) ||
             !isa<StoreInst>(each))
      return is_after_reduction(each) ? nullptr : "the kernel stores outside the loop";
    return nullptr;
  }

  bool is_after_reduction(const Instruction &each) {
    return any_of(calls_of(kernel, "__ompwave_reduce_in_grid"), [&](CallInst *call) {
      return analyses.get<DominatorTreeAnalysis>().dominates(call, &each);
    });
  }

  // In iterations, or 0 if that varies from one outer iteration to the next.
  Value *longest_inner_loop(ScalarEvolution &evolution) {
    Type *word = Type::getInt64Ty(kernel.getContext());
    SCEVExpander expander = make_expander(evolution, kernel.getDataLayout());
    const SCEV *longest = evolution.getZero(word);
    for (const InnerLoop &each : inner) {
      if (!evolution.isLoopInvariant(each.last, outer) ||
          !expander.isSafeToExpandAt(each.last, &lanes))
        return ConstantInt::get(word, 0);
      longest = evolution.getUMaxExpr(
          longest, evolution.getAddExpr(evolution.getNoopOrZeroExtend(each.last, word),
                                        evolution.getOne(word)));
    }
    return expander.expandCodeFor(longest, word, &lanes);
  }

  Function &kernel;
  CallInst &lanes;
  Analyses analyses;
  Loop *outer = nullptr;
  SmallVector<Instruction *> stores; // that only the first lane makes
  bool has_other_accesses = false, has_serial_loop = false;
};

} // namespace

static bool is_captured(const Value &variable) {
#if LLVM_VERSION_MAJOR < 21
  return PointerMayBeCaptured(&variable, true, true);
#else
  return PointerMayBeCaptured(&variable, true);
#endif
}

const char *form_lane_groups(const Kernel &kernel, Groups groups) {
  Function &function = *kernel.function;
  inline_users_functions(function);
  for (CallInst *variable : calls_of(function, "__kmpc_alloc_shared"))
    if (!is_captured(*variable))
      move_to_stack(*variable);
  simplify(function);
  const SmallVector<CallInst *> calls = calls_of(function, GROUP_LANES);
  if (calls.size() != 1)
    return "its form is unknown";
  const auto *size = cast<CallInst>(calls[0]->getArgOperand(GROUP_TEAM_SIZE));
  Nest nest(function, *calls[0]);
  const char *why = nest.analyse(groups);
  if (why || nest.inner.empty())
    return why;
  if (!match(size->getArgOperand(0), m_One()) || !match(size->getArgOperand(1), m_AllOnes()))
    return "the loop around it has a num_threads or if clause";
  nest.rewrite(groups);
  return nullptr;
}

} // namespace ompwave
