// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Scales a matrix, with a thread for each element.
#include "common.cuh"

__global__ void scale(long n, const double *in, double *out) {
  long row = blockIdx.y, column = (long)blockIdx.x * THREADS + threadIdx.x;
  if (column < n)
    out[row * n + column] = 2 * in[row * n + column] + 1;
}

int main(int argc, char **argv) {
  static long n = size_argument(argc, argv);
  static double *in = device_samples(n * n, 3), *out = device_samples(n * n, 0);
  measure(argc, argv, [] {
    scale<<<dim3(blocks_for(n), n), THREADS>>>(n, in, out);
    wait();
  });
  double *result = host_copy(out, n * n);
  for (long i = 0; i < n * n; i++)
    require(result[i] == 2 * sample(i, 3) + 1, "the scaled matrix");
}
