// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Sorts calls by what is known of them.
#include "repair/callees.h"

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
         calls_any(instruction, {"__ocml_", "__nv_", "_Znw", "_Zna", "_Zdl", "_Zda"});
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

Function &code_of_region(const CallInst &fork) {
  Function &body = *entered_by(fork);
  for (Instruction &instruction : instructions(body))
    if (callee_name(instruction).contains("omp_outlined_debug__"))
      return *entered_by(instruction);
  return body;
}

} // namespace ompwave
