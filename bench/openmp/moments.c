// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Three sums, the minimum and the maximum of SIZE resident doubles.
#include "../timing.h"

static long size;
static double *values, expected[3];

static void check_moments(long n, const double *a) {
  double first = 0, second = 0, third = 0, least = 1e300, most = -1e300;
#pragma omp target teams distribute parallel for reduction(+ : first, second, third)               \
    reduction(min : least) reduction(max : most)
  for (long i = 0; i < n; i++) {
    double x = a[i];
    first += x;
    second += x * x;
    third += x * x * x;
    least = x < least ? x : least;
    most = x > most ? x : most;
  }
  require(first == expected[0] && second == expected[1] && third == expected[2], "the sums");
  require(least == 1 && most == 13, "the extremes");
}

static void run(void) { check_moments(size, values); }

int main(int argc, char **argv) {
  size = size_argument(argc, argv);
  values = sample_array(size, 3);
  add_moments(size, 3, expected);
#pragma omp target data map(to : values[ : size])
  measure(argc, argv, run);
}
