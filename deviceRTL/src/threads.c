// The entry points that expose blocks and lanes: clang's, and LLVM's ompx_* routines.
#include "threads.h"

#include "data_sharing.h"
#include "kept_lds.h"
#include "stop.h"
#include "team.h"

DEVICE uint32_t __ompwave_waiting_marker, __ompwave_unset_marker;

// The plugin looks for calls to it in the machine code.
#if !LANES_ADVANCE_INDEPENDENTLY
NOINLINE
#endif
DEVICE void __ompwave_wait_for_thread(void) {
  if (!LANES_ADVANCE_INDEPENDENTLY && !thread_per_wave() && __ompwave_team_size() > 1) {
    __ompwave_waiting_marker = 1;
    __ompwave_stop("a kernel that does not run one thread on each wave had to wait for a lock or "
                   "for its turn in an ordered loop");
  }
  __kmpc_impl_pause();
}

// In a kernel that OpenMPOpt made SPMD, this call begins each store that is left to thread 0. It
// puts a barrier only after the store, but the other threads must also have read the old value
// before.
EXTERN_OPAQUE uint32_t __kmpc_get_hardware_thread_id_in_block(void) {
  if (__ompwave_exec_mode == (EXEC_MODE_GENERIC | EXEC_MODE_SPMD) && !__ompwave_parallel_level) {
    __kmpc_impl_lds_barrier();
    __kmpc_impl_pin_loads(); // behind the barrier, which can then go if nothing has been read
  }
  __ompwave_note_guard(true);
  return __kmpc_impl_thread_id(0);
}

EXTERN_OPAQUE uint32_t __kmpc_get_hardware_num_threads_in_block(void) {
  return __kmpc_impl_block_size(0);
}

EXTERN_OPAQUE uint32_t __kmpc_get_warp_size(void) { return WARPSIZE; }
EXTERN_OPAQUE void __kmpc_syncwarp(uint64_t lanes) { __kmpc_impl_sync_lanes(lanes); }
EXTERN uint64_t __kmpc_warp_active_thread_mask(void) { return __kmpc_impl_active_lanes(); }
EXTERN uint32_t __kmpc_get_hardware_num_blocks(void) { return team_count(); }

// These may run in a bare kernel, which never sets up the team's state.
EXTERN int ompx_thread_id(int dim) { return (int)__kmpc_impl_thread_id(dim); }
EXTERN int ompx_block_id(int dim) { return (int)__kmpc_impl_block_id(dim); }
EXTERN int ompx_block_dim(int dim) { return (int)__kmpc_impl_block_size(dim); }
EXTERN int ompx_grid_dim(int dim) { return (int)__kmpc_impl_block_count(dim); }

// The barrier orders memory whatever `ordering` asks for.
EXTERN void ompx_sync_block(int ordering) { __kmpc_impl_aligned_barrier(); }
EXTERN void ompx_sync_block_acq_rel(void) { __kmpc_impl_aligned_barrier(); }
EXTERN void ompx_sync_block_divergent(int ordering) { __kmpc_impl_barrier(); }

EXTERN uint64_t ompx_ballot_sync(uint64_t lanes, int vote) {
  return __kmpc_impl_ballot(lanes, vote);
}

// A lane whose source is outside its group of `width` lanes keeps its own value.
EXTERN int ompx_shfl_down_sync_i(uint64_t lanes, int value, unsigned distance, int width) {
  uint32_t lane = lane_id();
  bool in_group = distance < width - (lane & (width - 1));
  return (int)__kmpc_impl_shuffle(lanes, (uint32_t)value, in_group ? lane + distance : lane);
}

EXTERN long ompx_shfl_down_sync_l(uint64_t lanes, long value, unsigned distance, int width) {
  uint64_t high = (uint32_t)ompx_shfl_down_sync_i(lanes, (int)(value >> 32), distance, width);
  return (long)(high << 32 | (uint32_t)ompx_shfl_down_sync_i(lanes, (int)value, distance, width));
}

EXTERN float ompx_shfl_down_sync_f(uint64_t lanes, float value, unsigned distance, int width) {
  int bits = ompx_shfl_down_sync_i(lanes, __builtin_bit_cast(int, value), distance, width);
  return __builtin_bit_cast(float, bits);
}

EXTERN double ompx_shfl_down_sync_d(uint64_t lanes, double value, unsigned distance, int width) {
  long bits = ompx_shfl_down_sync_l(lanes, __builtin_bit_cast(long, value), distance, width);
  return __builtin_bit_cast(double, bits);
}

// The compiler places an LDS array without a size behind all the others.
extern LDS ALIGN(16) char __ompwave_dynamic_lds[];
KEEP_LDS(__ompwave_dynamic_lds);

// These are inlined even at -O0. A callee finds the array by its kernel's number, which clang 19
// does not pass on in a kernel that has no other LDS.
#define EXTERN_ALWAYS_INLINE EXTERN __attribute__((always_inline))
EXTERN_ALWAYS_INLINE void *__kmpc_get_dynamic_shared(void) { return (char *)__ompwave_dynamic_lds; }
EXTERN_ALWAYS_INLINE void *llvm_omp_target_dynamic_shared_alloc(void) {
  return __kmpc_get_dynamic_shared();
}
EXTERN_ALWAYS_INLINE void *llvm_omp_get_dynamic_shared(void) { return __kmpc_get_dynamic_shared(); }
