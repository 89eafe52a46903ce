// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Fault: a kernel gets the LDS that it reaches by direct calls, and the LDS that a function whose
// address is taken uses itself, but not that of such a function's callees. At -O0 a region's body
// is called through a pointer.
// Compilers: clang 19 for AMD, at -O0.
// Test: test/device/locks-and-order.c
//
// So every LDS variable that a kernel's start does not write is listed here, and gets a direct call
// that never runs and that the optimiser removes.
#ifndef OMPWAVE_KEPT_LDS_H
#define OMPWAVE_KEPT_LDS_H

#include "workarounds/markers.h"

// clang-format off
#define FOR_EACH_KEPT_LDS(X)                                                                       \
  X(main_area) X(team_area) X(__ompwave_dynamic_lds) X(initial_task) X(region_icvs) X(source_list) \
  X(last_flag) X(posted) X(__ompwave_ran_last) X(counts) X(nest_depth) X(loop_first)               \
  X(loop_last) X(loop_chunk) X(loop_is_guided) X(posted_arguments) X(argument_area)        \
  X(posted_in_team) X(posted_buffer) X(latest)
// clang-format on

#define DECLARE_KEEPER(variable) DEVICE void __ompwave_keep_##variable(void);
FOR_EACH_KEPT_LDS(DECLARE_KEEPER)

// Stands after the variable's definition.
#define KEEP_LDS(variable)                                                                         \
  DEVICE void __ompwave_keep_##variable(void) { *(volatile LDS char *)&(variable) = 0; }           \
  _Static_assert(true, "for the semicolon")

INLINE void keep_lds(void) {
#define CALL_KEEPER(variable) __ompwave_keep_##variable();
  if (__clang_major__ < 22 && __ompwave_never_set) {
    FOR_EACH_KEPT_LDS(CALL_KEEPER)
    // Inlining a region could take away the only calls of these two; see EXTERN_INLINE.
    void *volatile variable = __kmpc_alloc_shared(__ompwave_never_set);
    __kmpc_free_shared(variable, 0);
  }
}

#endif
