// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The two calls with which OpenMPOpt brackets the code that it leaves to thread 0, in a kernel that
// it converted to SPMD.
#include "core/block.h"
#include "memory/data_sharing.h"
#include "workarounds/inlining.h"
#include "workarounds/spmd_conversion.h"

EXTERN_OPAQUE uint32_t __kmpc_get_hardware_thread_id_in_block(void) {
  if (all_act_as_main_thread())
    barrier_before_guarded_store();
  __ompwave_note_guard(true);
  return __kmpc_impl_thread_id(0);
}

EXTERN_OPAQUE void __kmpc_barrier_simple_spmd(const struct ident *loc, int32_t gtid) {
  __kmpc_impl_aligned_barrier();
  __ompwave_note_guard(false);
}
