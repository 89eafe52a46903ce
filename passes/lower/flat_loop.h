// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Makes a combined `teams distribute parallel for` one loop across the grid.
#ifndef OMPWAVE_PASSES_FLAT_LOOP_H
#define OMPWAVE_PASSES_FLAT_LOOP_H

#include "support/openmp_ir.h"

namespace ompwave {

// For a kernel that clang made SPMD. False if it left the kernel alone.
bool flatten_combined_loop(const Kernel &kernel);

// Leaves the fork to the threads of the team, and gives their number.
Value *choose_team(CallInst &fork);

} // namespace ompwave

#endif
