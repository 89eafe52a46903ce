// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Follows a fork to its body, and a call to what it may reach.
#include "lower/regions.h"

#include "support/tidy.h"

namespace ompwave {

std::optional<Region> Region::of(CallInst &fork) {
  auto *body = dyn_cast<Function>(fork.getArgOperand(FORK_BODY)->stripPointerCasts());
  SmallVector<Value *> captures = stored_list(*fork.getArgOperand(FORK_CAPTURES), fork);
  if (!body || body->isDeclaration() || body->hasOptNone() ||
      body->arg_size() != captures.size() + 2)
    return std::nullopt;
  for (Value *&capture : captures)
    if (auto *number = dyn_cast<IntToPtrInst>(capture))
      capture = number->getOperand(0);
  return Region{&fork, body, captures};
}

void Region::inline_body() const {
  Function &caller = *fork->getFunction();
  IRBuilder<> builder(fork);
  SmallVector<Value *> arguments;
  for (Value *number : {fork->getArgOperand(1), static_cast<Value *>(builder.getInt32(0))}) {
    arguments.push_back(stack_variable(caller, builder.getInt32Ty(), "thread"));
    builder.CreateStore(number, arguments.back());
  }
  for (Value *capture : captures)
    arguments.push_back(
        builder.CreateBitOrPointerCast(capture, body->getArg(arguments.size())->getType()));
  CallInst *call = builder.CreateCall(body, arguments);
  fork->eraseFromParent();
  InlineFunctionInfo brought;
  InlineFunction(*call, brought, true);
  if (body->use_empty() && body->hasLocalLinkage())
    body->eraseFromParent();
}

bool leaves_team_open(const CallInst &fork) {
  using namespace PatternMatch;
  return match(fork.getArgOperand(FORK_CONDITION), m_One()) &&
         match(fork.getArgOperand(FORK_THREADS), m_AllOnes());
}

bool is_lowered_call(const CallBase &call) {
  return any_of(ArrayRef<StringRef>{"__kmpc_target_", "__kmpc_global_thread_num", "__ompwave_flat_",
                                    "__ompwave_begin_flat_", "__ompwave_end_flat_",
                                    "__ompwave_group_lanes", "__ompwave_first_iteration",
                                    "__ompwave_iteration_stride", "__ompwave_reduce_in_grid",
                                    "__ompwave_begin_team_array", "__ompwave_team_array_or",
                                    "__ompwave_end_team_array"},
                [&](StringRef prefix) { return callee_name(call).starts_with(prefix); });
}

bool is_math_call(const CallBase &call) {
  return callee_name(call).starts_with("__ocml_") || callee_name(call).starts_with("__nv_");
}

void inline_users_functions(Function &function) {
  inline_calls(function,
               [](const CallInst &call) { return !is_math_call(call) && !call.isNoInline(); });
  // For NVIDIA these are functions, and a reduction by them would not be recognised.
  for (CallInst *call : calls_of(function, "__nv_fm"))
    if (StringRef name = callee_name(*call).drop_front(StringRef("__nv_f").size());
        is_contained<StringRef>({"min", "minf", "max", "maxf"}, name)) {
      call->replaceAllUsesWith(IRBuilder<>(call).CreateBinaryIntrinsic(
          name.starts_with("min") ? Intrinsic::minnum : Intrinsic::maxnum, call->getArgOperand(0),
          call->getArgOperand(1)));
      call->eraseFromParent();
    }
  promote_variables(function);
}

static bool intrinsic_asks_for_threads(const Function &intrinsic) {
  StringRef name = intrinsic.getName();
  return intrinsic.isConvergent() ||
         any_of(ArrayRef<StringRef>{".workitem.", ".workgroup.", ".mbcnt.", ".sreg.", ".getreg",
                                    ".implicitarg.", ".dispatch.", ".wave.id"},
                [&](StringRef part) { return name.contains(part); });
}

static bool may_ask_for_threads(const CallBase &call, SmallPtrSetImpl<const Function *> &seen) {
  const Function *callee = call.getCalledFunction();
  if (!callee)
    return true;
  if (callee->isIntrinsic())
    return intrinsic_asks_for_threads(*callee);
  StringRef name = callee->getName();
  if (is_math_call(call) || name == "__ompwave_reciprocal" || name == "__ompwave_divide" ||
      name == "__kmpc_alloc_shared" || name == "__kmpc_free_shared" ||
      name == "__kmpc_global_thread_num")
    return false;
  if (callee->isDeclaration() || callee->isInterposable())
    return name.starts_with("omp") || !callee->doesNotAccessMemory();
  return seen.insert(callee).second && any_of(instructions(*callee), [&](const Instruction &each) {
           return isa<CallBase>(each) && may_ask_for_threads(cast<CallBase>(each), seen);
         });
}

bool may_ask_for_threads(const CallBase &call) {
  SmallPtrSet<const Function *, 8> seen;
  return may_ask_for_threads(call, seen);
}

const char *obstacle_in_calls(Function &function) {
  for (Instruction &each : instructions(function))
    if (auto *call = dyn_cast<CallBase>(&each);
        call && !is_lowered_call(*call) && may_ask_for_threads(*call))
      return "it uses an OpenMP routine or another construct, or calls a function that may";
  return nullptr;
}

} // namespace ompwave
