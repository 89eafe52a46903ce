// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A thread's iterations of a loop that is spread over the grid: see worksharing/flat_loop.c.
#ifndef OMPWAVE_PASSES_GRID_SHARE_H
#define OMPWAVE_PASSES_GRID_SHARE_H

#include "support/openmp_ir.h"

namespace ompwave {

// The inner length is 1 until the inner loops use the lanes.
constexpr StringLiteral GROUP_LANES = "__ompwave_group_lanes";
enum { GROUP_TEAM_SIZE, GROUP_LAST_ITERATION, GROUP_INNER_LENGTH, GROUP_MAY_BE_TEAM };

// The LDS of a reduction in a flat kernel: some words, and an array with an element for each wave.
constexpr StringLiteral ROOM_FOR_WAVES = "ompwave.waves";

struct GridShare {
  // For the iterations from 0 to `last`, among `size` threads of each team.
  GridShare(IRBuilder<> &builder, Value *size, Value *last);

  Value *first, *stride; // of the type of `last`
};

// For a region with no num_threads or if clause.
Value *whole_team_size(IRBuilder<> &builder);

// Tells the host what grid suits the kernel: bits of enum kernel_shape.
void add_shape(Function &kernel, uint32_t shape);

} // namespace ompwave

#endif
