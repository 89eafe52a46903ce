// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The largest residual of a resident grid of SIZE × SIZE doubles, with collapse(2).
#include "../stencils.h"

static double residual(int n, const double *u) {
  double most = 0;
#pragma omp target teams distribute parallel for collapse(2) reduction(max : most)
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      double here = residual_at(u, n, i, j);
      most = here > most ? here : most;
    }
  return most;
}

static long size;
static double *values, expected;

static void run(void) { require(residual((int)size, values) == expected, "the residual"); }

int main(int argc, char **argv) {
  size = size_argument(argc, argv);
  values = sample_array(size * size, 3);
  expected = largest_residual(values, (int)size);
#pragma omp target data map(to : values[ : size * size])
  measure(argc, argv, run);
}
