// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// STREAM's triad over SIZE resident doubles.
#include "../timing.h"

static void triad(long n, double *a, const double *b, const double *c) {
#pragma omp target teams distribute parallel for
  for (long i = 0; i < n; i++)
    a[i] = b[i] + 3 * c[i];
}

static long size;
static double *result, *left, *right;

static void run(void) { triad(size, result, left, right); }

int main(int argc, char **argv) {
  size = size_argument(argc, argv);
  result = sample_array(size, 0);
  left = sample_array(size, 3);
  right = sample_array(size, 5);
#pragma omp target data map(from : result[ : size]) map(to : left[ : size], right[ : size])
  measure(argc, argv, run);
  for (long i = 0; i < size; i++)
    require(result[i] == left[i] + 3 * right[i], "the triad");
}
