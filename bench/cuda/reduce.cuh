// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A reduction in one kernel: each block leaves its value, and the last writes to pinned host
// memory.
#pragma once

#include "common.cuh"

__device__ unsigned finished;

// T has a combine() and consists of doubles.
template <class T> __device__ T over_block(T value) {
  __shared__ T warps[THREADS / WARP];
  for (int distance = WARP / 2; distance > 0; distance /= 2) {
    T other;
    for (unsigned i = 0; i < sizeof(T) / sizeof(double); i++)
      ((double *)&other)[i] = __shfl_down_sync(~0U, ((double *)&value)[i], distance);
    value.combine(other);
  }
  if (threadIdx.x % WARP == 0)
    warps[threadIdx.x / WARP] = value;
  __syncthreads();
  for (int warp = 1; threadIdx.x == 0 && warp < THREADS / WARP; warp++)
    value.combine(warps[warp]);
  return value;
}

template <class T> __device__ void over_grid(T value, T identity, T *blocks, T *result) {
  __shared__ bool is_last;
  value = over_block(value);
  if (threadIdx.x == 0) {
    blocks[blockIdx.x] = value;
    __threadfence();
    is_last = atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (!is_last)
    return;
  for (unsigned block = threadIdx.x; block < gridDim.x; block += THREADS)
    identity.combine(blocks[block]);
  value = over_block(identity);
  if (threadIdx.x == 0)
    *result = value;
}
