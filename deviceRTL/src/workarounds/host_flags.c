// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Fault: flags that are meant for the host make device code call a profiler's hooks, or trap in a
// way that gfx11's back end aborts on. cmake/HostFlags.cmake undoes those flags that can be undone.
// Compilers: clang 19 and 22.
// Test: test/link/host-flags.test
#include "target_impl.h"

// -finstrument-functions. A program can define its own in a `declare target` block.
EXTERN __attribute__((weak)) void __cyg_profile_func_enter(void *function, void *caller) {}
EXTERN __attribute__((weak)) void __cyg_profile_func_exit(void *function, void *caller) {}

// -ftrapv
EXTERN int64_t __ompwave_overflow(int64_t left, int64_t right, char operation, char width, ...) {
  __kmpc_impl_trap();
}
