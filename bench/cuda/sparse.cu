// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A sparse matrix times a vector, one warp for each row.
#include "../sparse.h"
#include "common.cuh"

__global__ void multiply(long rows, sparse a, const double *x, double *y) {
  long row = ((long)blockIdx.x * THREADS + threadIdx.x) / WARP;
  if (row >= rows)
    return;
  double sum = 0;
  for (int k = a.starts[row] + threadIdx.x % WARP; k < a.starts[row + 1]; k += WARP)
    sum += a.values[k] * x[a.columns[k]];
  sum = warp_sum(sum);
  if (threadIdx.x % WARP == 0)
    y[row] = sum;
}

int main(int argc, char **argv) {
  static long rows = size_argument(argc, argv);
  sparse host = sparse_matrix(rows);
  static sparse a = {on_device(host.starts, rows + 1), on_device(host.columns, rows * IN_ROW),
                     on_device(host.values, rows * IN_ROW)};
  static double *x = device_samples(rows, 5), *y = device_samples(rows, 0);
  measure(argc, argv, [] {
    multiply<<<blocks_for(rows * WARP), THREADS>>>(rows, a, x, y);
    wait();
  });
  check_product(host, rows, host_copy(y, rows));
}
