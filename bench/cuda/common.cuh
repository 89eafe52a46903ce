// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the hand-written CUDA kernels share.
#pragma once

#include "../timing.h"

constexpr int THREADS = 256, WARP = 32;

inline void check(cudaError_t error) { require(error == cudaSuccess, cudaGetErrorString(error)); }

inline void wait() {
  check(cudaGetLastError());
  check(cudaStreamSynchronize(cudaStreamPerThread));
}

inline unsigned blocks_for(long threads) { return (unsigned)((threads + THREADS - 1) / THREADS); }

template <class T> T *pinned(long count) {
  T *memory;
  check(cudaMallocHost(&memory, count * sizeof(T)));
  return memory;
}

inline double *device_samples(long count, long salt) {
  double *host = sample_array(count, salt), *device;
  check(cudaMalloc(&device, count * sizeof *device));
  check(cudaMemcpy(device, host, count * sizeof *device, cudaMemcpyHostToDevice));
  free(host);
  return device;
}

inline double *host_copy(const double *device, long count) {
  double *host = sample_array(count, 0);
  check(cudaMemcpy(host, device, count * sizeof *host, cudaMemcpyDeviceToHost));
  return host;
}

__device__ inline double warp_sum(double value) {
  for (int distance = WARP / 2; distance > 0; distance /= 2)
    value += __shfl_down_sync(~0U, value, distance);
  return value;
}
