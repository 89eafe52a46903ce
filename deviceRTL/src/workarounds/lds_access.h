// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Ways to reach LDS that the compilers do not get wrong.
#ifndef OMPWAVE_LDS_ACCESS_H
#define OMPWAVE_LDS_ACCESS_H

#include "target_impl.h"

// Fault: OpenMPOpt replaces a load, even an atomic one, by what the same thread stored, if it sees
// no path to the load from another thread's store. It never replaces an update.
// Compilers: clang 19 and 22.
// Test: test/device/team-variables-beyond-lds.c
#define load_from_other_thread(pointer) __kmpc_impl_atomic_or(pointer, 0, SCOPE_TEAM)

// Fault: the back end turns a choice between a pointer into LDS and null into a pointer into LDS.
// It does not look through an integer.
// Compilers: clang 19 and 22 for NVIDIA.
// Test: test/device/allocators.c
INLINE void *lds_address(LDS char *area, size_t offset) {
  return (void *)((uintptr_t)(char *)area + offset);
}

#endif
