// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the hand-written CUDA kernels share.
#pragma once

#include "../timing.h"

#include <algorithm>

constexpr int THREADS = 256, WARP = 32;

inline void check(cudaError_t error) { require(error == cudaSuccess, cudaGetErrorString(error)); }

inline void wait() {
  check(cudaGetLastError());
  check(cudaStreamSynchronize(cudaStreamPerThread));
}

inline unsigned blocks_for(long threads) { return (unsigned)((threads + THREADS - 1) / THREADS); }

inline unsigned compute_units() {
  int units;
  check(cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0));
  return units;
}

// For a grid-stride loop.
template <class Kernel> unsigned resident_blocks(Kernel kernel, long threads) {
  int resident;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, THREADS, 0));
  return std::min(blocks_for(threads), compute_units() * resident);
}

template <class T> T *pinned(long count) {
  T *memory;
  check(cudaMallocHost(&memory, count * sizeof(T)));
  return memory;
}

template <class T> T *on_device(const T *host, long count) {
  T *device;
  check(cudaMalloc(&device, count * sizeof *device));
  check(cudaMemcpy(device, host, count * sizeof *device, cudaMemcpyHostToDevice));
  return device;
}

inline double *device_samples(long count, long salt) {
  double *host = sample_array(count, salt), *device = on_device(host, count);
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
