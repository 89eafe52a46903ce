// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The passes bring flang's code into the forms of clang's, after which the others apply. They come
// in through tools/flang/flang, since flang's driver cannot give an option to the device's compile
// alone. What flang 22 does without them:
//
// - A team's private variable that an inner `parallel do` uses: does not share it.
// - A dummy argument that a region or a barrier shares among threads: optimises as if one thread
//   had it.
// - Dummy arguments of a procedure that it inlines: takes them for distinct across calls too.
// - Sequential code before a region: runs it in every thread.
// - `do`: leaves out the barrier. ompwave always has one, even with `nowait`.
// - `ordered`; constant chunk sizes of `schedule(static)` and `dist_schedule`: drops them.
// - `critical`: hangs on AMD, and does not link for NVIDIA.
// - `atomic` on a complex number; `workshare`; a reduced array: makes calls with wrong arguments.
// - `a(:, j, k)` in a `map` or `target update`: takes other elements, if the shape is not constant.
// - `o%a` in a clause, if a lower bound of that array is not 1: maps a temporary in its place.
// - An object with allocatable components that no clause names: leaves out its other components.
// - A string that no clause names: passes only its first character, if it is short or its length is
//   assumed.
// - `use_device_addr` of an allocatable, pointer or assumed-shape array: has the host read the
//   device's memory.
// - `target data` with `use_device_addr` and a false `if`: skips its body.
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
