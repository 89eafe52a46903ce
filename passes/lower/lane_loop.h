// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Shares an inner loop out among the lanes of a group.
#ifndef OMPWAVE_PASSES_LANE_LOOP_H
#define OMPWAVE_PASSES_LANE_LOOP_H

#include "lower/inner_loop.h"

#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace ompwave {

// The values with which the library knows a group: see worksharing/lane_groups.c.
struct Group {
  Value *lanes, *rank;
  bool may_be_team; // and not only part of a wave

  // Orders the lanes' accesses to memory.
  void synchronise(IRBuilder<> &builder) const;
};

SCEVExpander make_expander(ScalarEvolution &evolution, const DataLayout &layout);

// What the rewrite needs of ScalarEvolution, as code before the loop.
struct LaneLoop {
  LaneLoop(const InnerLoop &inner, ScalarEvolution &evolution);

  // Changes the flow of control, after which no analysis holds.
  void share_out(const Group &group, bool must_synchronise) const;

  void add_meetings(Value *lanes) const;

  const InnerLoop &inner;
  BasicBlock *before, *header, *latch, *exit;
  Value *last, *is_in_order;
  SmallVector<Value *> steps;
};

} // namespace ompwave

#endif
