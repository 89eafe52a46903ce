// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds the loops of a program in which one thread waits for another.
#ifndef OMPWAVE_PASSES_SPIN_LOOPS_H
#define OMPWAVE_PASSES_SPIN_LOOPS_H

#include "support/reach.h"

namespace ompwave {

struct Spins {
  explicit Spins(Module &module);

  // Whether a kernel has to run one thread on each wave. One that picks out a thread which it then
  // could not have is written for waves, and keeps them apart by itself.
  bool need_waves(const Globals &reached) const;

  Globals spinning, picking_high_threads;
};

} // namespace ompwave

#endif
