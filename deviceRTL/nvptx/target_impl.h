// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The hardware under the device library, for NVIDIA GPUs from sm_70 on. amdgcn/target_impl.h says
// what each item means.
#ifndef OMPWAVE_TARGET_IMPL_H
#define OMPWAVE_TARGET_IMPL_H

#ifndef __NVPTX__
#error "nvptx/target_impl.h is for NVIDIA GPUs: compile with --target=nvptx64-nvidia-cuda"
#endif

#define GRID_VALUES GRID_NVPTX

#include "../interface.h"
#include "../target_common.h"
#include "ompwave/kernel_abi.h"
#include "workarounds/active_mask.h"

#define MAX_SM 132

// PTX has no sections: the driver finds a global by its name.
#define PLUGIN_ACCESSIBLE __attribute__((used, weak, retain, visibility("protected")))

#define LANES_ADVANCE_INDEPENDENTLY true

#define PRIVATE // the stack has plain addresses until late in the back end

#define SPECIAL_REGISTER(name, dim)                                                                \
  (uint32_t)((dim) == 0   ? __nvvm_read_ptx_sreg_##name##_x()                                      \
             : (dim) == 1 ? __nvvm_read_ptx_sreg_##name##_y()                                      \
                          : __nvvm_read_ptx_sreg_##name##_z())

INLINE uint32_t __kmpc_impl_thread_id(int dim) { return SPECIAL_REGISTER(tid, dim); }
INLINE uint32_t __kmpc_impl_block_id(int dim) { return SPECIAL_REGISTER(ctaid, dim); }
INLINE uint32_t __kmpc_impl_block_size(int dim) { return SPECIAL_REGISTER(ntid, dim); }
INLINE uint32_t __kmpc_impl_block_count(int dim) { return SPECIAL_REGISTER(nctaid, dim); }
INLINE uint32_t __kmpc_impl_thread_mapping(void) { return THREAD_MAPPING_LANES; }
INLINE uint32_t __kmpc_impl_compute_unit(void) { return (uint32_t)__nvvm_read_ptx_sreg_smid(); }
INLINE uint32_t __kmpc_impl_lane_id(void) { return (uint32_t)__nvvm_read_ptx_sreg_laneid(); }

INLINE __kmpc_impl_lanemask_t __kmpc_impl_ballot(__kmpc_impl_lanemask_t lanes, bool vote) {
  return __nvvm_vote_ballot_sync((uint32_t)lanes, vote);
}

INLINE __kmpc_impl_lanemask_t __kmpc_impl_active_lanes(void) {
  return private_to_lane(__nvvm_activemask(), __kmpc_impl_lane_id());
}

INLINE uint32_t __kmpc_impl_shuffle(__kmpc_impl_lanemask_t lanes, uint32_t value, uint32_t source) {
  return (uint32_t)__nvvm_shfl_sync_idx_i32((uint32_t)lanes, (int)value, (int)source, WARPSIZE - 1);
}

INLINE uint32_t __kmpc_impl_shuffle_down(__kmpc_impl_lanemask_t lanes, uint32_t value,
                                         uint32_t distance) {
  return (uint32_t)__nvvm_shfl_sync_down_i32((uint32_t)lanes, (int)value, (int)distance,
                                             WARPSIZE - 1);
}

INLINE void __kmpc_impl_sync_lanes(__kmpc_impl_lanemask_t lanes) {
  __nvvm_bar_warp_sync((uint32_t)lanes);
}

INLINE void __kmpc_impl_fence(enum scope scope) {
  if (scope == SCOPE_TEAM)
    __nvvm_membar_cta();
  else if (scope == SCOPE_DEVICE)
    __nvvm_membar_gl();
  else
    __nvvm_membar_sys();
}

INLINE void __kmpc_impl_release(enum scope scope) { __kmpc_impl_fence(scope); }
INLINE void __kmpc_impl_acquire(enum scope scope) { __kmpc_impl_fence(scope); }

// barrier.sync, unlike bar.sync, lets the lanes of a warp arrive from different places.
INLINE void __kmpc_impl_barrier(void) { __nvvm_barrier_sync(0); }
INLINE void __kmpc_impl_aligned_barrier(void) { __syncthreads(); }
INLINE void __kmpc_impl_lds_barrier(void) { __syncthreads(); }
INLINE void __kmpc_impl_pin_loads(void) {} // a barrier does that here

// clang has no builtin for it, and OpenMPOpt takes inline assembly for a call to an unknown
// function.
void __nvvm_nanosleep(uint32_t nanoseconds) __asm__("llvm.nvvm.nanosleep");
INLINE void __kmpc_impl_pause(void) { __nvvm_nanosleep(20); }

INLINE uint64_t __kmpc_impl_clock(void) { return __nvvm_read_ptx_sreg_globaltimer(); }

// %globaltimer counts nanoseconds, whatever rate the host reports.
INLINE uint64_t __kmpc_impl_clock_frequency(uint64_t from_host) {
  (void)from_host;
  return 1000000000;
}

INLINE bool __kmpc_impl_is_lds(const void *pointer) { return __nvvm_isspacep_shared(pointer); }

INLINE bool __kmpc_impl_is_private(const void *pointer) { return __nvvm_isspacep_local(pointer); }

// The stack grows downward from near the end of a 16 MiB window, and holds at most 512 KiB.
INLINE size_t __kmpc_impl_stack_extent(const void *variable, const void *newest) {
  enum { WINDOW = 1 << 24, LARGEST_STACK = 1 << 19 };
  (void)newest;
  size_t extent = WINDOW - (uintptr_t)variable % WINDOW;
  return extent < LARGEST_STACK ? extent : LARGEST_STACK;
}

INLINE _Noreturn void __kmpc_impl_trap(void) { __builtin_trap(); }

#endif
