// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A seven-point stencil on a resident cube of doubles of side SIZE, with collapse(3).
#include "../stencils.h"

static void apply(int n, const double *u, double *out) {
#pragma omp target teams distribute parallel for collapse(3)
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      for (int k = 1; k < n - 1; k++)
        out[((long)i * n + j) * n + k] = stencil_at(u, n, i, j, k);
}

static long side;
static double *values, *result;

static void run(void) { apply((int)side, values, result); }

int main(int argc, char **argv) {
  side = size_argument(argc, argv);
  long size = side * side * side;
  values = sample_array(size, 3);
  result = sample_array(size, 0);
#pragma omp target data map(to : values[ : size]) map(from : result[ : size])
  measure(argc, argv, run);
  check_stencil(values, result, (int)side);
}
