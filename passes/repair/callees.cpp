// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Sorts calls by what is known of them.
#include "repair/callees.h"

#include <llvm/Analysis/TargetLibraryInfo.h>

namespace ompwave {

static bool calls_any(const Instruction &instruction, ArrayRef<StringRef> prefixes) {
  const StringRef name = callee_name(instruction);
  return any_of(prefixes, [&](StringRef prefix) { return name.starts_with(prefix); });
}

bool is_library_call(const Instruction &instruction) {
  static const StringRef names[] = {
      "printf", "vprintf", "puts",   "putchar", "malloc", "calloc",        "free",
      "abort",  "exit",    "memcmp", "strcmp",  "strlen", "__assert_fail", "__llvm_omp_vprintf"};
  return is_contained(names, callee_name(instruction)) ||
         calls_any(instruction, {"__ocml_", "__nv_", "_Znw", "_Zna", "_Zdl", "_Zda", "_Fortran"});
}

bool is_runtime_call(const Instruction &instruction) {
  return calls_any(instruction, {"__kmpc_", "__ompwave_", "omp_", "ompx_"}) &&
         cast<CallBase>(instruction).getCalledFunction()->isDeclaration();
}

Function *entered_by(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call || is_library_call(*call))
    return nullptr;
  auto *function = is_fork(*call) ? dyn_cast<Function>(call->getArgOperand(FORK_BODY))
                                  : call->getCalledFunction();
  return function && !function->isDeclaration() && !function->isInterposable() ? function : nullptr;
}

bool is_unknown_call(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && !isa<IntrinsicInst>(call) && !entered_by(*call) && !is_library_call(*call) &&
         !is_runtime_call(*call);
}

static bool is_strong_atomic(const Instruction &instruction) {
  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return isStrongerThanMonotonic(load->getOrdering());
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return isStrongerThanMonotonic(store->getOrdering());
  if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return isStrongerThanMonotonic(update->getOrdering());
  if (const auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return isStrongerThanMonotonic(exchange->getMergedOrdering());
  return isa<FenceInst>(instruction);
}

// The entry points for which OpenMP implies no flush.
static bool is_silent_runtime_call(const Instruction &call) {
  return calls_any(call, {"__kmpc_for_static_", "__kmpc_distribute_static_", "__kmpc_dispatch_",
                          "__kmpc_target_", "__kmpc_get_", "__kmpc_global_thread_num",
                          "__kmpc_alloc_shared", "__kmpc_free_shared", "__kmpc_push_", "__kmpc_mas",
                          "__kmpc_end_mas", "__kmpc_single", "__kmpc_end_single",
                          "__kmpc_nvptx_parallel_reduce", "omp_get_", "omp_in_", "omp_is_"});
}

// Unlike those of is_library_call, these may keep a pointer.
static bool is_standard_function(const CallBase &call) {
  static const TargetLibraryInfoImpl c_library(Triple("x86_64-linux-gnu"));
  LibFunc known = NotLibFunc;
  return call.doesNotReturn() || calls_any(call, {"_ZSt", "_ZNSt", "_ZNKSt"}) ||
         (c_library.getLibFunc(callee_name(call), known) && known != LibFunc_qsort &&
          !callee_name(call).starts_with("__"));
}

bool may_synchronise(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call)
    return is_strong_atomic(instruction);
  return !entered_by(*call) && !isa<MemIntrinsic>(call) && !is_library_call(*call) &&
         !is_standard_function(*call) && !is_silent_runtime_call(*call) &&
         !call->hasFnAttr(Attribute::NoSync) && !call->onlyReadsMemory();
}

static Functions closure(Function &first, function_ref<Function *(Instruction &)> next) {
  Functions found;
  found.insert(&first);
  for (size_t i = 0; i < found.size(); i++)
    for (Instruction &instruction : instructions(*found[i]))
      if (Function *function = next(instruction))
        found.insert(function);
  return found;
}

Functions functions_under(Function &function) { return closure(function, entered_by); }

// clang names what it outlines after the kernel, and calls only these parts directly.
static Functions with_outlined_parts(Function &function) {
  return closure(function, [](Instruction &instruction) {
    return callee_name(instruction).starts_with("__omp_offloading_") ? entered_by(instruction)
                                                                     : nullptr;
  });
}

Functions sequential_functions(const Kernel &kernel) {
  return with_outlined_parts(*kernel.function);
}

Value *argument_for(Argument &parameter) {
  const Function &function = *parameter.getParent();
  const unsigned index = parameter.getArgNo();
  if (!function.hasLocalLinkage() || !is_construct_part(function))
    return nullptr;
  for (User *user : parameter.getParent()->users()) {
    auto *call = dyn_cast<CallInst>(user);
    if (call && is_fork(*call)) {
      const SmallVector<Value *> captures = stored_list(*call->getArgOperand(FORK_CAPTURES), *call);
      return index >= 2 && index - 2 < captures.size() ? captures[index - 2] : nullptr;
    }
    if (call && call->getCalledFunction() == &function &&
        !call->getFunction()->getName().ends_with("_wrapper"))
      return call->getArgOperand(index);
  }
  return nullptr;
}

Function &code_of_region(const CallInst &fork) {
  Function &body = *entered_by(fork);
  for (Instruction &instruction : instructions(body))
    if (callee_name(instruction).contains("omp_outlined_debug__"))
      return *entered_by(instruction);
  return body;
}

} // namespace ompwave
