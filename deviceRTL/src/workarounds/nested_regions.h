// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Fault: OpenMPOpt turns the call of a region's body into a choice among all the program's regions.
// If regions nest, that looks like recursion, which is never inlined and for which clang reserves
// too little stack.
// Compilers: clang 19 and 22.
// Test: test/device/recursion-through-regions.c
#ifndef OMPWAVE_NESTED_REGIONS_H
#define OMPWAVE_NESTED_REGIONS_H

#include "workarounds/markers.h"

// Gives `function` back. If `may_nest`, only the passes after OpenMPOpt can tell so.
INLINE void *hide_if_nested(void *function, uint8_t may_nest) {
  uint32_t even = __kmpc_impl_block_id(0) << (__ompwave_never_set + 1);
  uint32_t zero = even & (may_nest & 1);
  return (char *)function + (is_unoptimised() ? 0 : zero);
}

#endif
