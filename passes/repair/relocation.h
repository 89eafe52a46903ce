// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Gives a local variable another place, for as long as its function runs.
#ifndef OMPWAVE_PASSES_RELOCATION_H
#define OMPWAVE_PASSES_RELOCATION_H

#include "support/openmp_ir.h"

namespace ompwave {

// Makes or releases the new place. The size is a multiple of the variable's alignment.
using MakePlace = function_ref<Value *(IRBuilder<> &builder, Value *old_place, Value *size)>;
using ReleasePlace = function_ref<void(IRBuilder<> &builder, Value *place, Value *size)>;

uint64_t size_of(const AllocaInst &variable); // 0 if it is no constant
bool holds_pointer(const Type *type);

// False for a variable that must stay on the stack, or whose size is not a constant.
bool can_relocate(const AllocaInst &variable);
void relocate(AllocaInst &variable, MakePlace make, ReleasePlace release);

// To where all threads of the team can reach it, with __kmpc_alloc_shared.
void move_off_stack(AllocaInst &variable, bool is_for_workers = false);

} // namespace ompwave

#endif
