// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The dot product of SIZE resident doubles.
#include "../timing.h"

static double dot(long n, const double *a, const double *b) {
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (long i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}

static long size;
static double *left, *right, expected;

static void run(void) { require(dot(size, left, right) == expected, "the dot product"); }

int main(int argc, char **argv) {
  size = size_argument(argc, argv);
  left = sample_array(size, 3);
  right = sample_array(size, 5);
  for (long i = 0; i < size; i++)
    expected += left[i] * right[i];
#pragma omp target data map(to : left[ : size], right[ : size])
  measure(argc, argv, run);
}
