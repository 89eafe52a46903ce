// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// SIZE small kernels on one stream, and one wait.
#include "common.cuh"

constexpr int N = 1024;

__global__ void increment(double *a) { a[blockIdx.x * THREADS + threadIdx.x] += 1; }

int main(int argc, char **argv) {
  static long length = size_argument(argc, argv);
  static double *a = device_samples(N, 3);
  long runs = measure(argc, argv, [] {
    for (long k = 0; k < length; k++)
      increment<<<blocks_for(N), THREADS>>>(a);
    wait();
  });
  double *result = host_copy(a, N);
  for (long i = 0; i < N; i++)
    require(result[i] == sample(i, 3) + runs * length, "the kernels ran in turn");
}
