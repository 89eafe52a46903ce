// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Fault: a kernel does not get the LDS of what is called by a function that it reaches through a
// pointer, as it does tasks and virtual functions. Those callees then use another variable's place.
// Compilers: clang 19 for AMD, at any optimisation level.
// Test: test/device/lds-behind-pointers.cpp
#ifndef OMPWAVE_INDIRECT_LDS_H
#define OMPWAVE_INDIRECT_LDS_H

#include "ompwave/services_abi.h"
#include "target_impl.h"

// Guards code that never runs, but from which the back end learns who uses which LDS. The host can
// write and read `services`, so the optimiser has to keep that code.
INLINE bool only_for_lds_analysis(const struct services_descriptor *services) {
  return __clang_major__ < 22 && services->version != SERVICES_VERSION;
}

// A function that uses LDS and is not inlined passes itself. With its address taken, it counts for
// every kernel that has an indirect call.
INLINE void show_lds_use(struct services_descriptor *services, void *function) {
  if (only_for_lds_analysis(services))
    services->state_pool = function;
}

// Once the caller is inlined, the kernel has a direct call of the task's routine.
INLINE void show_call_of_task(const struct services_descriptor *services, task_function *routine,
                              struct clang_task *task) {
  if (only_for_lds_analysis(services)) {
    [[clang::noinline]] routine(0, task);
  }
}

#endif
