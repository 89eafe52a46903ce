// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// LLVM's ompx_* routines for the grid and for lanes. They may run in a bare kernel, which never
// sets up the team's state.
#include "core/threads.h"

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
