// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the passes do to flang's code. See docs/fortran.md.
#ifndef OMPWAVE_PASSES_FLANG_H
#define OMPWAVE_PASSES_FLANG_H

#include "support/llvm.h"

namespace ompwave {

// The only pass over host code. It mends list items, and leaves notes for the device's compile.
struct FlangHostStep : PassInfoMixin<FlangHostStep> {
  static PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses);
  static bool isRequired() { return true; }
};

// From -O1 on, while the code is as flang wrote it.
void lower_flang_arrays(Module &module, ModuleAnalysisManager &analyses);

// Gives flang's code the forms of clang's, which the library and the other passes know.
void normalise_flang_code(Module &module, ModuleAnalysisManager &analyses);

// After the repairs: the first from -O1 on, and then the second.
void lower_flang_kernels(Module &module, ModuleAnalysisManager &analyses);
void finish_flang_code(Module &module, ModuleAnalysisManager &analyses);

} // namespace ompwave

#endif
