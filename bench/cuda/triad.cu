// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// STREAM's triad, one thread for each element.
#include "common.cuh"

__global__ void triad(long n, double *a, const double *b, const double *c) {
  long i = (long)blockIdx.x * THREADS + threadIdx.x;
  if (i < n)
    a[i] = b[i] + 3 * c[i];
}

int main(int argc, char **argv) {
  static long n = size_argument(argc, argv);
  static double *a = device_samples(n, 0), *b = device_samples(n, 3), *c = device_samples(n, 5);
  measure(argc, argv, [] {
    triad<<<blocks_for(n), THREADS>>>(n, a, b, c);
    wait();
  });
  double *result = host_copy(a, n);
  for (long i = 0; i < n; i++)
    require(result[i] == sample(i, 3) + 3 * sample(i, 5), "the triad");
}
