// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The largest residual of a grid: blocks stride over the rows, and threads over each row.
#include "../stencils.h"
#include "reduce.cuh"

struct Most {
  double value;
  __device__ void combine(Most other) { value = other.value > value ? other.value : value; }
};

__global__ void residual(int n, const double *u, Most *blocks, Most *result) {
  Most own = {0};
  for (int i = 1 + blockIdx.x; i < n - 1; i += gridDim.x)
    for (int j = 1 + threadIdx.x; j < n - 1; j += THREADS)
      own.combine({residual_at(u, n, i, j)});
  over_grid(own, Most{0}, blocks, result);
}

int main(int argc, char **argv) {
  static long n = size_argument(argc, argv);
  static double *u = device_samples(n * n, 3), expected = largest_residual(host_copy(u, n * n), n);
  static unsigned count = resident_blocks(residual, n * THREADS);
  static Most *result = pinned<Most>(count), *blocks = on_device(result, count);
  measure(argc, argv, [] {
    *result = {};
    residual<<<count, THREADS>>>(n, u, blocks, result);
    wait();
    require(result->value == expected, "the residual");
  });
}
