// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// No thread can reach another's stack. clang takes most variables that a parallel region uses off
// the stack of the team's main thread, but misses the variables of `teams loop`, lastprivate ones,
// temporaries, and objects whose methods open a region.
//
//   int i;                         int *i = __kmpc_alloc_shared(4);
//   parallel(body, {&i});    =>    parallel(body, {i});
//                                  __kmpc_free_shared(i, 4);
#include "repair/address_flow.h"
#include "repair/callees.h"
#include "repair/relocation.h"
#include "repair/repairs.h"
#include "support/remarks.h"

namespace ompwave {

// Only a fork that may hand its region to workers has a wrapper for them.
static bool has_workers(const CallInst &fork) {
  return !isa<ConstantPointerNull>(fork.getArgOperand(FORK_WRAPPER));
}

static bool has_unknown_call(Function &function) {
  return any_of(functions_under(function),
                [](Function *callee) { return any_of(instructions(*callee), is_unknown_call); });
}

// The functions that a main thread may be in while workers run a region.
static Functions callers_of_regions(Module &module) {
  Functions callers;
  SmallPtrSet<Function *, 8> regions; // one inside these has no other thread
  for (CallInst *fork : calls_of(module, "__kmpc_parallel_")) {
    if (!is_fork(*fork) || !entered_by(*fork))
      continue;
    regions.insert(&code_of_region(*fork));
    if (has_workers(*fork))
      callers.insert(fork->getFunction());
  }
  for (size_t i = 0; i < callers.size(); i++)
    for (Use &use : callers[i]->uses())
      if (auto *call = dyn_cast<CallBase>(use.getUser());
          call && call->isCallee(&use) && !regions.contains(callers[i]))
        callers.insert(call->getFunction());
  callers.remove_if([&](Function *function) { return regions.contains(function); });

  for (const Kernel &kernel : kernels_of(module))
    if (kernel.get(Setting::EXEC_MODE) == EXEC_MODE_GENERIC && has_unknown_call(*kernel.function))
      callers.set_union(sequential_functions(kernel));
  return callers;
}

static void move_off_stack(AllocaInst &variable) {
  const Align alignment = variable.getAlign();
  relocate(
      variable,
      [&](IRBuilder<> &builder, Value * /*old_place*/, Value *size) {
        CallInst *place = call_library(builder, "__kmpc_alloc_shared", builder.getPtrTy(), {size});
        place->addRetAttr(Attribute::getWithAlignment(builder.getContext(), alignment));
        return place;
      },
      [](IRBuilder<> &builder, Value *place, Value *size) {
        call_library(builder, "__kmpc_free_shared", builder.getVoidTy(), {place, size});
      });
}

// The first place where the variable is, or may be, handed to workers.
static Instruction *handover_of(const AddressFlow &flow) {
  for (auto [fork, index] : flow.captures)
    if (has_workers(*fork))
      return fork;
  return flow.escapes.empty() ? nullptr : flow.escapes.front();
}

void repair_main_thread_variables(Module &module, ModuleAnalysisManager & /*analyses*/) {
  // A variable that has moved would hide the addresses that it holds, so all are followed first.
  SmallVector<AllocaInst *> moving;
  for (Function *function : callers_of_regions(module)) {
    for (Instruction *variable : variables_of(*function)) {
      auto *slot = dyn_cast<AllocaInst>(variable);
      const AddressFlow flow = slot ? follow_address(*slot) : AddressFlow();
      Instruction *handover = handover_of(flow);
      if (!handover)
        continue;
      if (flow.is_used_as_stack || !can_relocate(*slot)) {
        remark_missed(*handover, "a variable that a parallel region may use has to stay on the "
                                 "stack of the team's main thread");
        continue;
      }
      remark(*handover, "moved a variable that a parallel region may use off the stack of the "
                        "team's main thread");
      moving.push_back(slot);
    }
  }
  for (AllocaInst *variable : moving)
    move_off_stack(*variable);
}

} // namespace ompwave
