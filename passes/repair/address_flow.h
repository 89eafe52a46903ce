// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Follows the address of a local variable through clang's unoptimised code: into the stack slots
// and closures that hold it, into functions, and into parallel regions.
#ifndef OMPWAVE_PASSES_ADDRESS_FLOW_H
#define OMPWAVE_PASSES_ADDRESS_FLOW_H

#include "support/openmp_ir.h"

namespace ompwave {

using Instructions = SmallSetVector<Instruction *, 8>;

struct AddressFlow {
  // Each fork that gets the address, or a pointer to it, with the place in its list of captures.
  SmallSetVector<std::pair<CallInst *, unsigned>, 4> captures;
  Instructions reads, writes;
  Instructions overwrites; // the writes that are sure to replace the whole variable
  Instructions escapes;    // beyond which the address cannot be followed
  bool is_reduced_by_teams = false;
  bool is_used_as_stack = false; // through a pointer that can only point into the stack
  bool is_argument_list = false; // a va_list
};

// `variable` is an alloca, a call of __kmpc_alloc_shared, or a parameter that is passed in memory.
AddressFlow follow_address(Value &variable);
SmallVector<Instruction *> variables_of(Function &function);

// What `pointer` was before it went through stack slots that are written once, as a reference does.
Value *origin_of(Value *pointer);

} // namespace ompwave

#endif
