// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The sums of rows of 256 doubles, one warp for each row.
#include "common.cuh"

constexpr int COLUMNS = 256;

__global__ void sum_rows(long rows, const double *matrix, double *sums) {
  long row = ((long)blockIdx.x * THREADS + threadIdx.x) / WARP;
  if (row >= rows)
    return;
  double sum = 0;
  for (int column = 0; column < COLUMNS; column += WARP)
    sum += matrix[row * COLUMNS + column + threadIdx.x % WARP];
  sum = warp_sum(sum);
  if (threadIdx.x % WARP == 0)
    sums[row] = sum;
}

int main(int argc, char **argv) {
  static long rows = size_argument(argc, argv);
  static double *matrix = device_samples(rows * COLUMNS, 3), *sums = device_samples(rows, 0);
  measure(argc, argv, [] {
    sum_rows<<<blocks_for(rows * WARP), THREADS>>>(rows, matrix, sums);
    wait();
  });
  double *result = host_copy(sums, rows);
  for (long i = 0; i < rows * COLUMNS; i++)
    result[i / COLUMNS] -= sample(i, 3);
  for (long row = 0; row < rows; row++)
    require(result[row] == 0, "the row sums");
}
