// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What runs when a function is called, as far as one translation unit shows it.
#ifndef OMPWAVE_PASSES_CALLEES_H
#define OMPWAVE_PASSES_CALLEES_H

#include "support/openmp_ir.h"

namespace ompwave {

using Functions = SmallSetVector<Function *, 8>;

// The function that a call runs, or the body of the region that it opens. Null if there is no code
// to look into, or no need to.
Function *entered_by(const Instruction &instruction);

// `function`, and all that it enters.
Functions functions_under(Function &function);

// A call of the C library or of mathematics, which keeps no pointer and meets no other thread.
bool is_library_call(const Instruction &instruction);

// A call of OpenMP's runtime.
bool is_runtime_call(const Instruction &instruction);

// A call that may do anything: through a pointer, or into another file.
bool is_unknown_call(const Instruction &instruction);

// Whether it may order this thread's accesses with another's, other than in code that it enters.
bool may_synchronise(const Instruction &instruction);

// What the one call or fork of an outlined function passes for it. Null if that is not known.
Value *argument_for(Argument &parameter);

// The functions that hold a kernel's `target` and `teams` regions, outermost first.
Functions sequential_functions(const Kernel &kernel);

// The function with a region's code. With -g, the one that the runtime calls only passes on to it.
Function &code_of_region(const CallInst &fork);

} // namespace ompwave

#endif
