// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Runs LLVM's own utilities and passes on single functions.
#include "support/tidy.h"

#include "support/reduction_call.h"

#include <llvm/Analysis/Loads.h>

namespace ompwave {

Managers::Managers(PassBuilder &builder) {
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(call_graphs);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, call_graphs, modules);
}

// The target's costs are left out, so that both vendors get the same forms.
static PassBuilder &builder_for_any_target() {
  static PassBuilder builder;
  return builder;
}

Analyses::Analyses(Function &function) : Managers(builder_for_any_target()), function(function) {}

static void run_passes(Function &function, StringRef pipeline) {
  FunctionPassManager passes;
  cantFail(builder_for_any_target().parsePassPipeline(passes, pipeline));
  Analyses analyses(function);
  passes.run(function, analyses.functions);
}

void promote_variables(Function &function) { run_passes(function, "sroa<preserve-cfg>"); }

void simplify(Function &function) {
  run_passes(function,
             "sroa,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,sroa,"
             "simplifycfg,adce,loop(loop-rotate),loop-mssa(licm),instsimplify,loop-simplify,lcssa");
}

// std::min and std::max load two values, choose a reference, and load again.
static bool load_before_choosing(Function &function) {
  bool has_changed = false;
  for (Instruction &each : make_early_inc_range(instructions(function))) {
    auto *load = dyn_cast<LoadInst>(&each);
    auto *choice = load && load->isSimple() ? dyn_cast<SelectInst>(load->getOperand(0)) : nullptr;
    if (!choice || !all_of(drop_begin(choice->operands()), [&](Value *pointer) {
          return isSafeToLoadUnconditionally(pointer, load->getType(), load->getAlign(),
                                             load->getDataLayout(), load);
        }))
      continue;
    IRBuilder<> builder(load);
    auto from = [&](Value *pointer) {
      return builder.CreateAlignedLoad(load->getType(), pointer, load->getAlign());
    };
    Value *if_true = from(choice->getTrueValue());
    load->replaceAllUsesWith(
        builder.CreateSelect(choice->getCondition(), if_true, from(choice->getFalseValue())));
    load->eraseFromParent();
    has_changed = true;
  }
  return has_changed;
}

void merge_equal_values(Function &function) {
  // A mark keeps the test of each reduction's result apart from the branch that follows it.
  SmallVector<WeakVH> marks;
  for (CallInst *call : calls_of(function, ANY_REDUCE))
    if (const std::optional<ReductionCall> reduction = ReductionCall::of(*call))
      marks.emplace_back(
          IRBuilder<>(&*reduction->then->getFirstInsertionPt())
              .CreateIntrinsic(Intrinsic::sideeffect, ArrayRef<Type *>(), ArrayRef<Value *>()));
  run_passes(function, "sroa,early-cse<memssa>,simplifycfg,early-cse<memssa>,adce");
  if (load_before_choosing(function))
    run_passes(function, "adce,sroa,early-cse<memssa>,adce");
  for (Value *mark : marks)
    if (mark)
      cast<Instruction>(mark)->eraseFromParent();
}

void drop_stack_marks(Function &function) {
  if (any_of(instructions(function), [](Instruction &each) {
        return isa<AllocaInst>(each) && !cast<AllocaInst>(each).isStaticAlloca();
      }))
    return;
  for (CallInst *restore : calls_of(function, "llvm.stackrestore"))
    restore->eraseFromParent();
  for (CallInst *save : calls_of(function, "llvm.stacksave")) {
    save->replaceAllUsesWith(Constant::getNullValue(save->getType()));
    save->eraseFromParent();
  }
}

bool inline_calls(Function &function, function_ref<bool(const CallInst &)> chosen) {
  constexpr unsigned MOST_INSTRUCTIONS = 20000;
  using Callers = SmallVector<const Function *, 4>;
  SmallVector<std::pair<CallBase *, Callers>> calls;
  for (CallInst *call : calls_of(function, ""))
    calls.emplace_back(call, Callers());
  for (unsigned added = 0; !calls.empty();) {
    auto [site, callers] = calls.pop_back_val();
    auto *call = dyn_cast<CallInst>(site);
    Function *callee = call ? call->getCalledFunction() : nullptr;
    if (!callee || callee->isDeclaration() || callee->isInterposable() ||
        is_contained(callers, callee) || !chosen(*call))
      continue;
    added += callee->getInstructionCount();
    InlineFunctionInfo brought;
    if (added > MOST_INSTRUCTIONS || !InlineFunction(*call, brought, true).isSuccess())
      return false;
    callers.push_back(callee);
    for (CallBase *each : brought.InlinedCallSites)
      calls.emplace_back(each, callers);
  }
  return true;
}

void join_kernels(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (CallInst *init : calls_of(module, "__kmpc_target_init")) {
    Function *code = init->getFunction();
    auto *call = code->hasOneUse() ? dyn_cast<CallInst>(code->user_back()) : nullptr;
    if (!call)
      continue;
    call->setArgOperand(0, call->getFunction()->getArg(0)); // the launch environment
    InlineFunctionInfo brought;
    if (InlineFunction(*call, brought, true, nullptr, /*InsertLifetime=*/false).isSuccess())
      code->eraseFromParent();
  }
}

static bool is_part_of_construct(const CallInst &call) {
  const Function &callee = *call.getCalledFunction();
  return callee.hasLocalLinkage() && !callee.hasOptNone() &&
         (callee.getName().contains("_omp_outlined") || callee.getName().contains("_debug__")) &&
         !callee.getName().contains("omp$reduction");
}

void join_parts(Function &function) {
  SetVector<Function *> parts;
  inline_calls(function, [&](const CallInst &call) {
    return is_part_of_construct(call) && (parts.insert(call.getCalledFunction()), true);
  });
  for (Function *part : parts) // callers come first
    if (part->use_empty())
      part->eraseFromParent();
  promote_variables(function);
}

} // namespace ompwave
