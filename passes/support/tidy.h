// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Brings clang's IR into a form in which values can be followed. None of it changes behaviour.
#ifndef OMPWAVE_PASSES_TIDY_H
#define OMPWAVE_PASSES_TIDY_H

#include "support/llvm.h"

namespace ompwave {

// Inlines the calls that `chosen` picks, and those that they bring, short of a recursion. False if
// one could not be, or if the function would grow beyond reason.
bool inline_calls(Function &function, function_ref<bool(const CallInst &)> chosen);

// With -g, clang puts a kernel's code into a function of its own. This puts it back.
void join_kernels(Module &module, ModuleAnalysisManager &analyses);

// Inlines the functions into which clang splits a construct, and promotes variables to values.
void join_parts(Function &function);

void promote_variables(Function &function);

// Also makes a short branch a select. Loops keep clang's form.
void merge_equal_values(Function &function);

// Once no array of run-time length is left on its stack. Some back ends cannot compile the marks.
void drop_stack_marks(Function &function);

// Goes on to the form that LLVM's analyses of loops expect. clang's own shapes are lost.
void simplify(Function &function);

// What a pipeline of LLVM's passes runs with.
struct Managers {
  explicit Managers(PassBuilder &builder);

  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager call_graphs;
  ModuleAnalysisManager modules;
};

// A function's analyses, for as long as it does not change.
struct Analyses : Managers {
  explicit Analyses(Function &function);
  template <typename Analysis> typename Analysis::Result &get() {
    return functions.getResult<Analysis>(function);
  }

  Function &function;
};

} // namespace ompwave

#endif
