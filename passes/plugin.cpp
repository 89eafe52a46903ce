// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Puts the passes into the pipelines of the compiler and of the device link. See docs/passes.md.
#include "fortran/flang.h"
#include "link/block_bound.h"
#include "link/check_marks.h"
#include "link/link.h"
#include "link/needs.h"
#include "link/pinned_loads.h"
#include "link/register_budget.h"
#include "lower/lower.h"
#include "repair/repairs.h"
#include "sanitize/accesses.h"
#include "sanitize/globals.h"
#include "sanitize/request.h"
#include "support/openmp_ir.h"
#include "support/tables.h"
#include "support/tidy.h"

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

static void add(ModulePassManager &steps, std::initializer_list<Step::Body *> bodies) {
  for (Step::Body *body : bodies)
    steps.addPass(Step(body));
}

// On the front end's own IR, one translation unit at a time.
static void start_compile(ModulePassManager &steps, OptimizationLevel level) {
  steps.addPass(FlangHostStep());
  add(steps, {read_sanitizer_request, choose_guarded_globals});
  if (level != OptimizationLevel::O0)
    add(steps, {lower_flang_arrays});
  add(steps, {normalise_flang_code});
  add(steps,
      {repair_reduction_functions, join_kernels, repair_atomics, repair_scans,
       repair_pointer_sections, repair_simd_reductions, repair_teams_loops,
       repair_conditional_lastprivates, repair_captured_globals, repair_task_reductions_of_globals,
       repair_shared_variables, repair_team_variables, repair_reduced_objects});
  if (level != OptimizationLevel::O0)
    add(steps, {lower_flang_kernels, lower_kernels});
  add(steps, {finish_flang_code});
  add(steps, {repair_reductions, repair_loop_steps, drop_vector_hints, repair_recursions,
              keep_pointer_callers_generic, repair_tail_calls, drop_wave_copy_functions,
              leave_bounds_open, guard_tables});
  add(steps, {check_accesses});
}

static void start_link(ModulePassManager &steps, PassBuilder *optimiser) {
  add(steps, {let_checks_diverge});
  add(steps, {join_kernels, repair_recursions_across_files, keep_pointer_callers_generic,
              repair_tail_calls, drop_wave_copy_functions, repair_unoptimised_code, guard_tables});
  steps.addPass(Step([optimiser](Module &module, ModuleAnalysisManager & /*analyses*/) {
    prepare_kernels(module, optimiser);
  }));
  add(steps, {hide_pins});
}

// With -fgpu-sanitize, clang 22 passes each option twice, and so loads the plugin twice.
static bool is_first_load(PassBuilder &builder) {
  static thread_local std::weak_ptr<PassBuilder *> latest;
  if (const auto served = latest.lock(); served && *served == &builder)
    return false;
  // A callback lives as long as its builder, whose address a later one may have.
  auto served = std::make_shared<PassBuilder *>(&builder);
  builder.registerPipelineStartEPCallback([served](auto &&.../*unused*/) {});
  latest = served;
  return true;
}

static void register_steps(PassBuilder &builder) {
  if (!is_first_load(builder))
    return;
  builder.registerPipelineStartEPCallback(start_compile);
  builder.registerPeepholeEPCallback([](FunctionPassManager &steps, OptimizationLevel /*level*/) {
    steps.addPass(DropNeedlessChecks());
  });
  builder.registerOptimizerLastEPCallback([](ModulePassManager &steps, auto... /*level*/) {
    add(steps, {release_tables, repair_long_doubles, keep_function_lookup});
  });
  builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [&builder](ModulePassManager &steps, OptimizationLevel level) {
        start_link(steps, level == OptimizationLevel::O0 ? nullptr : &builder);
      });
  builder.registerFullLinkTimeOptimizationLastEPCallback(
      [](ModulePassManager &steps, OptimizationLevel /*level*/) {
        add(steps, {release_tables, restore_pins, record_services, repair_function_pointers,
                    repair_host_atomics, repair_amd_back_end, budget_registers, pad_guarded_globals,
                    mark_for_checks});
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
