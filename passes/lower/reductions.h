// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Gives reductions their types.
#ifndef OMPWAVE_PASSES_REDUCTIONS_H
#define OMPWAVE_PASSES_REDUCTIONS_H

#include "support/reduction_call.h"

namespace ompwave {

constexpr uint64_t LARGEST_TYPED_REDUCTION = 256; // more would not stay in registers

struct Reduction {
  struct Item {
    AllocaInst *variable; // null for one that has been taken out
    uint64_t size;
  };

  CallInst *call;
  SmallVector<Item> items;
  Function *combiner; // of two lists
  BasicBlock *then;   // where the originals are updated

  // Only if each private copy is a whole variable on the stack, with no destructor.
  static std::optional<Reduction> of(CallInst &call);

  uint64_t bytes() const;
};

// In a combined loop, lets each thread add to its own copy of the team's variables, all of which
// the reduction across teams then combines.
void leave_reduction_to_teams(const Kernel &kernel);

// Replace clang's call by one that takes the values as a block of words.
void type_reductions_in_team(Function &body);
bool type_reduction_in_grid(const Kernel &kernel, const Reduction &reduction);

// For arrays that are reduced in another way: whether the rest can be typed, and leaving only that.
bool can_type_without(CallInst &call, const SmallPtrSetImpl<const Value *> &arrays);
void take_out_of_reduction(const Kernel &kernel, CallInst &call,
                           const SmallPtrSetImpl<const Value *> &arrays);

// An empty function of two pointers, for the library to call and inline.
Function *make_combiner(Function &function);

// The arguments that typed_reduction.c takes for a block of `type`, whose combiner is still empty.
struct Words {
  Words(Function &function, Type *type);
  SmallVector<Value *> arguments() const;
  // In LDS, for each wave and `more`.
  Value *make_room_for_waves(uint32_t more) const;

  Value *own, *other;
  uint32_t count;
  Function *combiner;
};

} // namespace ompwave

#endif
