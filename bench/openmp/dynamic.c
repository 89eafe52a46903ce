// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A loop with schedule(dynamic) over SIZE resident doubles.
#include "../timing.h"

static void increment(long n, double *a) {
#pragma omp target teams distribute parallel for schedule(dynamic)
  for (long i = 0; i < n; i++)
    a[i] += 1;
}

static long size;
static double *values;

static void run(void) { increment(size, values); }

int main(int argc, char **argv) {
  size = size_argument(argc, argv);
  values = sample_array(size, 3);
  int runs = 0;
#pragma omp target data map(tofrom : values[ : size])
  runs = measure(argc, argv, run);
  for (long i = 0; i < size; i++)
    require(values[i] == sample(i, 3) + runs, "each iteration ran once");
}
