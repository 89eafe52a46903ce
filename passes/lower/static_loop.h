// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A worksharing loop as clang writes it, once its variables are values:
//
//     __kmpc_for_static_init(..., schedule, &is_last, &lower, &upper, &stride, 1, chunk);
//     for (index = lower; index <= bound; index += stride or 1)
//       body;
#ifndef OMPWAVE_PASSES_STATIC_LOOP_H
#define OMPWAVE_PASSES_STATIC_LOOP_H

#include "support/openmp_ir.h"

namespace ompwave {

bool starts_at_lower_bound(const PHINode &index, const CallInst &init);

// No clause, or one that gives each thread or team its iterations one at a time or in one part.
bool leaves_chunks_open(const CallInst &init);

// For clang's loop over the chunks of a thread. False if its form is unknown.
bool end_after_one_trip(Loop &chunks);

// For a function's only call of this name, which begins a loop whose threads draw their chunks.
constexpr StringLiteral DISPATCH_INIT = "__kmpc_dispatch_init_";
bool draws_single_iterations(const CallInst &dispatch);
void make_static(CallInst &dispatch);

struct StaticLoop {
  CallInst *init;
  PHINode *index; // counts from 0, whatever the user's variable does
  BinaryOperator *step;
  BranchInst *test; // stays in the loop if true

  // The loop that `init` begins, if it is a single one.
  static std::optional<StaticLoop> of(CallInst &init);

  bool has_no_chunks() const;
  // A distribute loop around a parallel one, with no dist_schedule clause.
  bool has_default_chunks() const;

  // Removes the calls of the runtime, and leaves the bounds those of the whole loop.
  void drop_runtime() const;

  // Spreads the iterations over `size` threads of each team, and drops the runtime. Gives the flag
  // that tells who runs the last.
  Value *spread_over_grid(Value *size) const;
};

} // namespace ompwave

#endif
