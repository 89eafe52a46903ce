// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the lowerings ask about a parallel region and about the calls in a kernel.
#ifndef OMPWAVE_PASSES_REGIONS_H
#define OMPWAVE_PASSES_REGIONS_H

#include "support/openmp_ir.h"

namespace ompwave {

// A fork whose body and captured values are all known.
struct Region {
  CallInst *fork;
  Function *body;
  SmallVector<Value *> captures; // for the body's parameters from the third on

  static std::optional<Region> of(CallInst &fork);

  // Puts the body in the fork's place, for each thread that comes there.
  void inline_body() const;
};

// It has no num_threads or if clause.
bool leaves_team_open(const CallInst &fork);

// A call that begins or ends a kernel, or that a lowering has put in.
bool is_lowered_call(const CallBase &call);

// A function of the vendor's mathematical library.
bool is_math_call(const CallBase &call);

// Inlines what the function calls, as far as the program allows it.
void inline_users_functions(Function &function);

// False if it is certain that the call does the same in any thread of any team: it reaches no
// OpenMP routine or construct, no lane's number, and no code that cannot be seen.
bool may_ask_for_threads(const CallBase &call);

// Null if no call in the function may, apart from the lowered ones. Or else the reason to give.
const char *obstacle_in_calls(Function &function);

} // namespace ompwave

#endif
