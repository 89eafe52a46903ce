// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Takes the divisions out of a collapsed loop.
#ifndef OMPWAVE_PASSES_COLLAPSE_H
#define OMPWAVE_PASSES_COLLAPSE_H

#include "support/openmp_ir.h"

namespace ompwave {

// While the function has clang's calls for its static loops.
void divide_by_multiplying(Function &function);

// After the kernel's other lowerings.
void split_off_narrow_loop(Function &kernel);

// The quotient of a number that is at most `last`. All have 64 bits.
Value *divide_index(IRBuilder<> &builder, Value *number, Value *divisor, Value *last);

} // namespace ompwave

#endif
