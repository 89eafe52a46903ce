// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OpenMPOpt may convert a generic kernel to SPMD: every thread then runs the sequential part, and
// each store in it is guarded, which means left to thread 0.
#ifndef OMPWAVE_SPMD_CONVERSION_H
#define OMPWAVE_SPMD_CONVERSION_H

#include "workarounds/markers.h"

// Fault: it converts code that depends on which lane runs it, such as the heap's, or that writes a
// thread's own state. It gives up on a kernel whose sequential part reaches this entry point.
// Compilers: clang 19 and 22.
// Test: test/device/converted-kernels.c
INLINE void forbid_spmd_conversion(void) { __kmpc_syncwarp(__kmpc_impl_active_lanes()); }

// Fault: it takes a call of omp_get_wtime to be the same in all threads, and converts the kernel
// before it has seen the function's body. So cmake/templates/device_prelude.h.in renames the calls.
// Compilers: clang 19 and 22.
// Test: test/device/converted-kernels.c
EXTERN double __ompwave_get_wtime(void);

// Fault: the link drops these functions before OpenMPOpt adds its calls to them, and it then
// neither converts a kernel nor gives it a state machine. Marking them `used` would keep them in
// every image, so they have a caller that never runs.
// Compilers: clang 19 and 22.
// Test: test/device/openmp-opt.c
INLINE void keep_for_openmp_opt(void) {
  if (__ompwave_never_set && __kmpc_get_hardware_thread_id_in_block() + __kmpc_get_warp_size() <
                                 __kmpc_get_hardware_num_threads_in_block())
    __kmpc_barrier_simple_spmd(NULL, 0);
}

// Fault: it puts a barrier only after a guarded store, but the other threads must also have read
// the old value before.
// Compilers: clang 19 and 22.
// Test: test/device/converted-kernels.c
INLINE void barrier_before_guarded_store(void) {
  __kmpc_impl_lds_barrier();
  __kmpc_impl_pin_loads(); // behind the barrier, which can then go if nothing has been read
}

#endif
