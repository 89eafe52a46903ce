// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A loop whose iterations the lanes of a group can share.
#ifndef OMPWAVE_PASSES_INNER_LOOP_H
#define OMPWAVE_PASSES_INNER_LOOP_H

#include "lower/accumulation.h"
#include "support/tidy.h"

#include <llvm/Analysis/ScalarEvolution.h>

namespace ompwave {

// Marks the loop of a worksharing construct, which unlike a simd loop promises no order at all.
constexpr const char *SHARED_LOOP = "llvm.loop.ompwave.shared";
// Marks that of a nested region. It has one thread, so a program may count on all of its order.
constexpr const char *NESTED_LOOP = "llvm.loop.ompwave.nested";
// Marks an update there of a variable of which each thread would have its own.
constexpr const char *THREADS_OWN = "ompwave.own";

bool has_independent_iterations(const Loop &loop);

struct InnerLoop {
  struct Sum {
    PHINode *value;
    Accumulation steps;
  };
  // Of an access in iteration k: first + k * step.
  struct Address {
    const SCEV *first, *step;
    uint64_t size;
  };

  Loop *loop;
  const SCEV *last = nullptr;                               // the number of its last iteration
  SmallVector<std::pair<PHINode *, const SCEV *>> counters; // with their steps
  SmallVector<Sum> sums;
  SmallVector<std::pair<PHINode *, const SCEV *>> final_values;
  // A simd loop keeps the order of two accesses to one place. If these overlap, or an assumption
  // about their indices fails, one lane runs it.
  SmallVector<std::pair<Address, Address>> may_overlap;
  SmallVector<const SCEVPredicate *> assumptions;
  // Where an address is not known ahead, the lanes of one wave keep that order by meeting here.
  SmallSetVector<Instruction *, 2> meeting_points;
  bool writes = false;
  int gain = 0; // accesses that come closer together, less those that come further apart

  // Fills in the rest. Null if the lanes can share it, or else why not.
  const char *analyse(Analyses &analyses);
};

} // namespace ompwave

#endif
