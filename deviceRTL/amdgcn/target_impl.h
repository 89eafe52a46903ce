// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The hardware under the device library, for AMD GPUs: lanes, barriers, fences and the clock.
// docs/device-library.md states the contract, which nvptx/target_impl.h meets too.
#ifndef OMPWAVE_TARGET_IMPL_H
#define OMPWAVE_TARGET_IMPL_H

#ifndef __AMDGCN__
#error "amdgcn/target_impl.h is for AMD GPUs: compile with --target=amdgcn-amd-amdhsa"
#endif

#ifdef __GFX9__
#define GRID_VALUES GRID_AMDGPU_WAVE64
#else
#define GRID_VALUES GRID_AMDGPU_WAVE32
#endif

#include "../interface.h"
#include "../target_common.h"
#include "amdgcn_interface.h"
#include "ompwave/kernel_abi.h"
#include "workarounds/fence_after_barrier.h"
#include "workarounds/trap.h"

// clang defines __gfx90a__ as 1 for that chip alone, so only this chip's name expands to one digit.
#define SPELLING_SIZE(text) sizeof(#text)
#define EXPANDS_TO_DIGIT(macro) (SPELLING_SIZE(macro) == sizeof "1")
#define GFX_TARGET(name, lanes, max_sm, ...) EXPANDS_TO_DIGIT(__##name##__) ? (max_sm):
enum {
  MAX_SM_OF_CHIP =
#include "ompwave/gfx_targets.def"
      120
};
#undef GFX_TARGET
#define MAX_SM MAX_SM_OF_CHIP

#define PLUGIN_ACCESSIBLE                                                                          \
  __attribute__((used, weak, retain, visibility("protected"), section(".data")))

// Whether a lane may wait for another lane of its wave. Here they share one program counter.
#define LANES_ADVANCE_INDEPENDENTLY false

// Marks a pointer's target as on the stack.
#define PRIVATE __attribute__((address_space(5)))
#define CONSTANT __attribute__((address_space(4)))

INLINE const CONSTANT struct implicit_arguments *implicit_arguments(void) {
  return (const CONSTANT struct implicit_arguments *)__builtin_amdgcn_implicitarg_ptr();
}

// The grid, in dimension 0, 1 or 2. OpenMP's threads and teams come from src/core/threads.h.
INLINE uint32_t __kmpc_impl_thread_id(int dim) {
  return dim == 0   ? __builtin_amdgcn_workitem_id_x()
         : dim == 1 ? __builtin_amdgcn_workitem_id_y()
                    : __builtin_amdgcn_workitem_id_z();
}

INLINE uint32_t __kmpc_impl_block_id(int dim) {
  return dim == 0   ? __builtin_amdgcn_workgroup_id_x()
         : dim == 1 ? __builtin_amdgcn_workgroup_id_y()
                    : __builtin_amdgcn_workgroup_id_z();
}

INLINE uint32_t __kmpc_impl_block_size(int dim) { return implicit_arguments()->group_size[dim]; }
INLINE uint32_t __kmpc_impl_block_count(int dim) { return implicit_arguments()->block_count[dim]; }

// The THREAD_MAPPING_* that the host chose for this launch.
INLINE uint32_t __kmpc_impl_thread_mapping(void) { return implicit_arguments()->thread_mapping; }

// A hint only: the ids are sparse, and a wave may move.
INLINE uint32_t __kmpc_impl_compute_unit(void) {
  uint32_t on_die = __builtin_amdgcn_s_getreg(COMPUTE_UNIT_BITS);
#ifdef DIE_BITS
  return on_die * DIES + __builtin_amdgcn_s_getreg(DIE_BITS);
#else
  return on_die;
#endif
}

INLINE uint32_t __kmpc_impl_lane_id(void) {
  uint32_t low = __builtin_amdgcn_mbcnt_lo(~0U, 0);
  return WARPSIZE == 32 ? low : __builtin_amdgcn_mbcnt_hi(~0U, low);
}

// The operations on `lanes` are called by all of those lanes together.
INLINE __kmpc_impl_lanemask_t __kmpc_impl_ballot(__kmpc_impl_lanemask_t lanes, bool vote) {
#if WARPSIZE == 64
  return lanes & __builtin_amdgcn_ballot_w64(vote);
#else
  return lanes & __builtin_amdgcn_ballot_w32(vote);
#endif
}

INLINE __kmpc_impl_lanemask_t __kmpc_impl_active_lanes(void) {
  return __kmpc_impl_ballot(__kmpc_impl_all_lanes, true);
}

// The value that lane `source` passes; junk if that is not among `lanes`.
INLINE uint32_t __kmpc_impl_shuffle(__kmpc_impl_lanemask_t lanes, uint32_t value, uint32_t source) {
  (void)lanes;
  return (uint32_t)__builtin_amdgcn_ds_bpermute((int)(source * 4), (int)value);
}

// The value that the lane `distance` above this one passes; junk if that is not among `lanes`.
INLINE uint32_t __kmpc_impl_shuffle_down(__kmpc_impl_lanemask_t lanes, uint32_t value,
                                         uint32_t distance) {
  return __kmpc_impl_shuffle(lanes, value, __kmpc_impl_lane_id() + distance);
}

// Makes what each of `lanes` wrote before visible to the others.
INLINE void __kmpc_impl_sync_lanes(__kmpc_impl_lanemask_t lanes) {
  (void)lanes;
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

#define FENCE(order, scope)                                                                        \
  ((scope) == SCOPE_TEAM     ? __builtin_amdgcn_fence(order, "workgroup")                          \
   : (scope) == SCOPE_DEVICE ? __builtin_amdgcn_fence(order, "agent")                              \
                             : __builtin_amdgcn_fence(order, ""))

// Orders earlier accesses before a later atomic write.
INLINE void __kmpc_impl_release(enum scope scope) { FENCE(__ATOMIC_RELEASE, scope); }
// Orders later accesses after an earlier atomic read.
INLINE void __kmpc_impl_acquire(enum scope scope) { FENCE(__ATOMIC_ACQUIRE, scope); }
// Sequentially consistent.
INLINE void __kmpc_impl_fence(enum scope scope) { FENCE(__ATOMIC_SEQ_CST, scope); }

INLINE void acquire_after_barrier(void) {
  keep_next_fence();
  __kmpc_impl_acquire(SCOPE_TEAM);
}

// Keeps the back end from moving earlier loads beyond this basic block.
DEVICE void __kmpc_impl_pin_loads(void);
INLINE void release_before_barrier(void) {
  __kmpc_impl_pin_loads();
  __kmpc_impl_release(SCOPE_TEAM);
}

// Waits for every wave of the block that has not ended, at this barrier or another, and orders
// memory among them.
INLINE void __kmpc_impl_barrier(void) {
  release_before_barrier();
  __builtin_amdgcn_s_barrier();
  acquire_after_barrier();
}

// The same, where every thread of the block reaches this very call.
DEVICE void __kmpc_impl_aligned_s_barrier(void);
INLINE void __kmpc_impl_aligned_barrier(void) {
  release_before_barrier();
  __kmpc_impl_aligned_s_barrier();
  acquire_after_barrier();
}

// An aligned barrier that orders only LDS, and that OpenMPOpt can remove whole.
INLINE void __kmpc_impl_lds_barrier(void) {
  __kmpc_impl_release(SCOPE_TEAM);
  __kmpc_impl_aligned_s_barrier();
  __kmpc_impl_acquire(SCOPE_TEAM);
}

// Lets other waves run; for the body of a spin loop.
INLINE void __kmpc_impl_pause(void) { __builtin_amdgcn_s_sleep(1); }

// Ticks at device_environment.clock_frequency.
INLINE uint64_t __kmpc_impl_clock(void) {
#if defined(__GFX9__) || defined(__GFX10__)
  return __builtin_amdgcn_s_memrealtime();
#else
  return __builtin_amdgcn_s_sendmsg_rtnl(MESSAGE_GET_REALTIME);
#endif
}

INLINE uint64_t __kmpc_impl_clock_frequency(uint64_t from_host) { return from_host; }

INLINE bool __kmpc_impl_is_lds(const void *pointer) {
  return __builtin_amdgcn_is_shared((const __attribute__((address_space(0))) void *)pointer);
}

// Whether it points into this thread's stack, which no other thread can read.
INLINE bool __kmpc_impl_is_private(const void *pointer) {
  return __builtin_amdgcn_is_private((const __attribute__((address_space(0))) void *)pointer);
}

// A bound on the size of the stack variable at `variable`. `newest` is in a frame called later.
INLINE size_t __kmpc_impl_stack_extent(const void *variable, const void *newest) {
  return (uintptr_t)newest - (uintptr_t)variable; // the stack grows upward
}

INLINE _Noreturn void __kmpc_impl_trap(void) { trap_safely(); }

#endif
