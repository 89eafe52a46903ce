// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds the loops of a program in which one thread waits for another.
#ifndef OMPWAVE_PASSES_SPIN_LOOPS_H
#define OMPWAVE_PASSES_SPIN_LOOPS_H

#include "link/reach.h"

namespace ompwave {

// The functions that have one.
Globals find_spinning_functions(Module &module);

} // namespace ompwave

#endif
