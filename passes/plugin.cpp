// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Puts the passes into the pipelines of the compiler and of the device link. See docs/passes.md.
#include "link/block_bound.h"
#include "link/link.h"
#include "link/needs.h"
#include "lower/lower.h"
#include "repair/repairs.h"
#include "support/openmp_ir.h"

#if LLVM_VERSION_MAJOR < 22
#include <llvm/Passes/PassPlugin.h>
#else
#include <llvm/Plugins/PassPlugin.h>
#endif

namespace ompwave {

// Runs one step on OpenMP's device code, at every optimisation level.
struct Step : PassInfoMixin<Step> {
  using Body = void(Module &, ModuleAnalysisManager &);
  explicit Step(std::function<Body> body) : body(std::move(body)) {}

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) const {
    if (!is_openmp_device_code(module))
      return PreservedAnalyses::all();
    body(module, analyses);
    return PreservedAnalyses::none();
  }
  static StringRef name() { return "ompwave"; }
  static bool isRequired() { return true; }

  std::function<Body> body;
};

// On the front end's own IR, one translation unit at a time. Repairs come first.
static void add_compile_steps(ModulePassManager &steps, OptimizationLevel level) {
  steps.addPass(Step(repair_teams_loops));
  steps.addPass(Step(repair_conditional_lastprivates));
  steps.addPass(Step(repair_task_reductions_of_globals));
  steps.addPass(Step(repair_main_thread_variables));
  steps.addPass(Step(repair_team_variables));
  if (level != OptimizationLevel::O0)
    steps.addPass(Step(lower_kernels));
  steps.addPass(Step(repair_tail_calls));
  steps.addPass(Step(leave_bounds_open));
}

static void register_steps(PassBuilder &builder) {
  builder.registerPipelineStartEPCallback(add_compile_steps);
  builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [&builder](ModulePassManager &steps, OptimizationLevel level) {
        PassBuilder *optimiser = level == OptimizationLevel::O0 ? nullptr : &builder;
        steps.addPass(Step(repair_tail_calls));
        steps.addPass(Step([optimiser](Module &module, ModuleAnalysisManager & /*analyses*/) {
          prepare_kernels(module, optimiser);
        }));
      });
  builder.registerFullLinkTimeOptimizationLastEPCallback(
      [](ModulePassManager &steps, OptimizationLevel /*level*/) {
        steps.addPass(Step(record_services));
      });
}

} // namespace ompwave

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  llvm::PassPluginLibraryInfo info = {};
  info.APIVersion = LLVM_PLUGIN_API_VERSION;
  info.PluginName = "ompwave";
  info.PluginVersion = LLVM_VERSION_STRING;
  info.RegisterPassBuilderCallbacks = ompwave::register_steps;
  return info;
}
