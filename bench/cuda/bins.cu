// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A histogram: each block counts in shared memory, and adds its counts to the result.
#include "common.cuh"

#include <cstring>

#ifndef BINS
#define BINS 64
#endif

__global__ void count(long n, const int *key, int *bins) {
  __shared__ int own[BINS];
  for (int bin = threadIdx.x; bin < BINS; bin += THREADS)
    own[bin] = 0;
  __syncthreads();
  for (long i = (long)blockIdx.x * THREADS + threadIdx.x; i < n; i += (long)gridDim.x * THREADS)
    atomicAdd(&own[key[i]], 1);
  __syncthreads();
  for (int bin = threadIdx.x; bin < BINS; bin += THREADS)
    atomicAdd(&bins[bin], own[bin]);
}

int main(int argc, char **argv) {
  static long n = size_argument(argc, argv);
  static int expected[BINS], *result = pinned<int>(BINS), *bins = on_device(expected, BINS);
  int *host_keys = pinned<int>(n);
  for (long i = 0; i < n; i++)
    expected[host_keys[i] = sample_key(i, BINS)]++;
  static int *keys = on_device(host_keys, n);
  static unsigned blocks = std::min(blocks_for(n), 2 * compute_units());
  measure(argc, argv, [] {
    check(cudaMemsetAsync(bins, 0, sizeof expected, cudaStreamPerThread));
    count<<<blocks, THREADS>>>(n, keys, bins);
    check(cudaMemcpyAsync(result, bins, sizeof expected, cudaMemcpyDefault, cudaStreamPerThread));
    wait();
    require(memcmp(result, expected, sizeof expected) == 0, "the histogram");
  });
}
