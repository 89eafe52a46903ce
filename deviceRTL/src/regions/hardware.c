// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The entry points through which clang's code asks about the block, its lanes and its mode.
#include "core/team.h"
#include "workarounds/inlining.h"

EXTERN_OPAQUE uint32_t __kmpc_get_hardware_num_threads_in_block(void) {
  return __kmpc_impl_block_size(0);
}

EXTERN_OPAQUE uint32_t __kmpc_get_warp_size(void) { return WARPSIZE; }
EXTERN_OPAQUE void __kmpc_syncwarp(uint64_t lanes) { __kmpc_impl_sync_lanes(lanes); }
EXTERN uint64_t __kmpc_warp_active_thread_mask(void) { return __kmpc_impl_active_lanes(); }
EXTERN uint32_t __kmpc_get_hardware_num_blocks(void) { return team_count(); }

EXTERN int8_t __kmpc_is_spmd_exec_mode(void) { return is_spmd(); }
EXTERN int32_t __kmpc_global_thread_num(const struct ident *loc) { return (int32_t)thread_slot(); }
EXTERN uint16_t __kmpc_parallel_level(const struct ident *loc, int32_t gtid) {
  return (uint16_t)current_level();
}
