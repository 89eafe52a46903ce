// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// All that a kernel does with the copies of an array that it reduces.
#ifndef OMPWAVE_PASSES_REDUCED_ARRAY_H
#define OMPWAVE_PASSES_REDUCED_ARRAY_H

#include "lower/accumulation.h"

namespace ompwave {

// One of clang's loops over all elements: `target[k] = identity`, or `target[k] op= source[k]`.
struct ElementLoop {
  StoreInst *store;
  BranchInst *again;
  Value *target, *source;
};

struct Update {
  Instruction *load;
  StoreInst *store;
};

struct ReducedArray {
  AllocaInst *copy = nullptr;
  uint64_t free_lds = 0;
  Type *type = nullptr; // of an element
  std::optional<Operation> op;
  Value *original = nullptr;
  Instruction *start = nullptr;
  SmallVector<ElementLoop> loops;
  SmallVector<std::pair<AllocaInst *, Value *>> inner_copies; // with what each is combined into
  SmallVector<Update> updates;

  bool takes(Operation found, Type *of) {
    const bool agrees = op.value_or(found) == found && (!type || type == of);
    op = found;
    type = of;
    return agrees;
  }
};

// Fills in `array` from its `copy`. Null if the team can share that, or else why not.
const char *obstacle_to_sharing(ReducedArray &array);

std::optional<AtomicRMWInst::BinOp> atomic_form(Operation op, const Type &type);

} // namespace ompwave

#endif
