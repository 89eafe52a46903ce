// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A value that only ever has others added to it, or multiplied in, or compared with it.
#ifndef OMPWAVE_PASSES_ACCUMULATION_H
#define OMPWAVE_PASSES_ACCUMULATION_H

#include "support/llvm.h"

namespace ompwave {

enum class Operation { ADD, MULTIPLY, AND, OR, XOR, MIN, MAX, UNSIGNED_MIN, UNSIGNED_MAX };

struct Accumulation {
  Operation op;
  SmallSetVector<Instruction *, 8> steps; // all that depend on the start

  // If `result` is `start`, combined by one operator with values that do not depend on it, and
  // nothing else depends on it. The uses that `is_end` picks are not followed.
  static std::optional<Accumulation> of(Instruction &start, Value &result,
                                        function_ref<bool(const Use &)> is_end);
};

// What a choice of `if_true` over `if_false` by `condition` comes to, if it compares the two.
std::optional<Operation> extreme_of(const Value &condition, const Value &if_true,
                                    const Value &if_false);

Constant *identity_of(Operation op, Type *type);
Value *combine(IRBuilder<> &builder, Operation op, Value *left, Value *right);

} // namespace ompwave

#endif
