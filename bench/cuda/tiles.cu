// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A matrix product through 16 × 16 arrays in shared memory.
#include "common.cuh"

constexpr int TILE = 16;

__global__ void multiply(int n, const double *a, const double *b, double *c) {
  __shared__ double of_a[TILE][TILE], of_b[TILE][TILE];
  int top = blockIdx.y * TILE, left = blockIdx.x * TILE, y = threadIdx.y, x = threadIdx.x;
  double sum = 0;
  for (int start = 0; start < n; start += TILE) {
    of_a[y][x] = a[(top + y) * n + start + x];
    of_b[y][x] = b[(start + y) * n + left + x];
    __syncthreads();
    for (int k = 0; k < TILE; k++)
      sum += of_a[y][k] * of_b[k][x];
    __syncthreads();
  }
  c[(top + y) * n + left + x] = sum;
}

int main(int argc, char **argv) {
  static long n = size_argument(argc, argv);
  static double *a = device_samples(n * n, 3), *b = device_samples(n * n, 5);
  static double *c = device_samples(n * n, 0);
  measure(argc, argv, [] {
    multiply<<<dim3(n / TILE, n / TILE), dim3(TILE, TILE)>>>(n, a, b, c);
    wait();
  });
  check_matrix_product(n, host_copy(c, n * n));
}
