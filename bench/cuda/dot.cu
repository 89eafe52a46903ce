// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A dot product in one kernel: a grid-stride loop, an atomic for each block, and the last block
// writes the sum to pinned host memory.
#include "common.cuh"

__device__ double total;
__device__ unsigned finished;

__global__ void dot(long n, const double *a, const double *b, double *result) {
  __shared__ double warps[THREADS / WARP];
  double sum = 0;
  for (long i = (long)blockIdx.x * THREADS + threadIdx.x; i < n; i += (long)gridDim.x * THREADS)
    sum += a[i] * b[i];
  sum = warp_sum(sum);
  if (threadIdx.x % WARP == 0)
    warps[threadIdx.x / WARP] = sum;
  __syncthreads();
  if (threadIdx.x != 0)
    return;
  for (int warp = 1; warp < THREADS / WARP; warp++)
    sum += warps[warp];
  atomicAdd(&total, sum);
  __threadfence();
  if (atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1)
    *result = __longlong_as_double(atomicExch((unsigned long long *)&total, 0));
}

int main(int argc, char **argv) {
  static long n = size_argument(argc, argv);
  static double *a = device_samples(n, 3), *b = device_samples(n, 5), *result = pinned<double>(1);
  static double expected;
  for (long i = 0; i < n; i++)
    expected += sample(i, 3) * sample(i, 5);
  static unsigned blocks = resident_blocks(dot, n);
  measure(argc, argv, [] {
    *result = 0;
    dot<<<blocks, THREADS>>>(n, a, b, result);
    wait();
    require(*result == expected, "the dot product");
  });
}
