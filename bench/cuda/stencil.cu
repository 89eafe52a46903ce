// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A seven-point stencil, with a thread for each point of a grid of three dimensions.
#include "../stencils.h"
#include "common.cuh"

__global__ void apply(int n, const double *u, double *out) {
  int i = 1 + blockIdx.z, j = 1 + blockIdx.y, k = 1 + blockIdx.x * THREADS + threadIdx.x;
  if (k < n - 1)
    out[((long)i * n + j) * n + k] = stencil_at(u, n, i, j, k);
}

int main(int argc, char **argv) {
  static long n = size_argument(argc, argv), size = n * n * n;
  static double *u = device_samples(size, 3), *out = device_samples(size, 0);
  measure(argc, argv, [] {
    apply<<<dim3(blocks_for(n - 2), n - 2, n - 2), THREADS>>>(n, u, out);
    wait();
  });
  check_stencil(host_copy(u, size), host_copy(out, size), n);
}
