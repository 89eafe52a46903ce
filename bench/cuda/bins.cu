// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A histogram: each block counts in shared memory, and adds its counts to the result.
#include "common.cuh"

#include <cstring>

#ifndef BINS
#define BINS 64
#endif

__global__ void count(long n, const int *keys, int *bins) {
  __shared__ int own[BINS];
  for (int bin = threadIdx.x; bin < BINS; bin += THREADS)
    own[bin] = 0;
  __syncthreads();
  for (long i = (long)blockIdx.x * THREADS + threadIdx.x; i < n; i += (long)gridDim.x * THREADS)
    atomicAdd(&own[keys[i]], 1);
  __syncthreads();
  for (int bin = threadIdx.x; bin < BINS; bin += THREADS)
    atomicAdd(&bins[bin], own[bin]);
}

int main(int argc, char **argv) {
  static long n = size_argument(argc, argv);
  static int expected[BINS], *host = pinned<int>(n);
  for (long i = 0; i < n; i++)
    expected[host[i] = sample_key(i, BINS)]++;
  static int *keys = on_device(host, n), *bins = on_device(expected, BINS),
             *result = pinned<int>(BINS);
  static unsigned blocks = resident_blocks(count, n);
  measure(argc, argv, [] {
    check(cudaMemsetAsync(bins, 0, sizeof expected, cudaStreamPerThread));
    count<<<blocks, THREADS>>>(n, keys, bins);
    check(cudaMemcpyAsync(result, bins, sizeof expected, cudaMemcpyDeviceToHost,
                          cudaStreamPerThread));
    wait();
    require(memcmp(result, expected, sizeof expected) == 0, "the histogram");
  });
}
