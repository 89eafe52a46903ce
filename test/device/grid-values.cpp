// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// grid_values.h agrees with the table from which clang takes its own sizes.
// REQUIRES: toolchain
// RUN: %bare-clang -fsyntax-only -I%root/include -idirafter %clang-bin/../include %s
// TIDY: -idirafter /usr/lib/llvm-22/include
#include "ompwave/grid_values.h"

#include <llvm/Frontend/OpenMP/OMPGridValues.h>

#define SAME(ours, theirs)                                                                         \
  static_assert(GRID_VALUE(ours, GRID_SLOT_SIZE) == (theirs).GV_Slot_Size);                        \
  static_assert(GRID_VALUE(ours, GRID_WARP_SIZE) == (theirs).GV_Warp_Size);                        \
  static_assert(GRID_VALUE(ours, GRID_MAX_TEAMS) == (theirs).GV_Max_Teams);                        \
  static_assert(GRID_VALUE(ours, GRID_DEFAULT_TEAMS) == (theirs).GV_Default_Num_Teams);            \
  static_assert(GRID_VALUE(ours, GRID_SIMPLE_BUFFER_SIZE) == (theirs).GV_SimpleBufferSize);        \
  static_assert(GRID_VALUE(ours, GRID_MAX_THREADS) == (theirs).GV_Max_WG_Size);                    \
  static_assert(GRID_VALUE(ours, GRID_DEFAULT_THREADS) == (theirs).GV_Default_WG_Size);            \
  static_assert(MAX_THREADS_PER_TEAM == (theirs).GV_Max_WG_Size)

SAME(GRID_AMDGPU_WAVE64, llvm::omp::AMDGPUGridValues64);
SAME(GRID_AMDGPU_WAVE32, llvm::omp::AMDGPUGridValues32);
SAME(GRID_NVPTX, llvm::omp::NVPTXGridValues);
