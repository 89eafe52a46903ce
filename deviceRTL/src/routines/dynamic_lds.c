// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The LDS whose size a launch chooses.
#include "workarounds/inlining.h"
#include "workarounds/kept_lds.h"

// The compiler places an LDS array without a size behind all the others.
extern LDS ALIGN(16) char __ompwave_dynamic_lds[];
KEEP_LDS(__ompwave_dynamic_lds);

// These are inlined even at -O0. A callee finds the array by its kernel's number, which clang 19
// does not pass on in a kernel that has no other LDS.
EXTERN_ALWAYS_INLINE void *__kmpc_get_dynamic_shared(void) { return (char *)__ompwave_dynamic_lds; }
EXTERN_ALWAYS_INLINE void *llvm_omp_target_dynamic_shared_alloc(void) {
  return __kmpc_get_dynamic_shared();
}
EXTERN_ALWAYS_INLINE void *llvm_omp_get_dynamic_shared(void) { return __kmpc_get_dynamic_shared(); }
