// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Gives a team one copy of a reduced array, which its threads update atomically.
#ifndef OMPWAVE_PASSES_ARRAY_REDUCTION_H
#define OMPWAVE_PASSES_ARRAY_REDUCTION_H

#include "support/openmp_ir.h"

namespace ompwave {

// For a kernel with a flat loop, whose reductions are still clang's.
void share_reduced_arrays(const Kernel &kernel);

} // namespace ompwave

#endif
