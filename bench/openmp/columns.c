// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Scales a resident matrix of SIZE × SIZE doubles: threads share the rows, and `simd` the columns.
// With -DLOOP, both levels are `loop` constructs.
#include "../timing.h"

static void scale(long n, const double *in, double *out) {
#ifdef LOOP
#pragma omp target teams loop
#else
#pragma omp target teams distribute parallel for
#endif
  for (long row = 0; row < n; row++) {
#ifdef LOOP
#pragma omp loop
#else
#pragma omp simd
#endif
    for (long column = 0; column < n; column++)
      // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): main fills it
      out[row * n + column] = 2 * in[row * n + column] + 1;
  }
}

static long size;
static double *values, *result;

static void run(void) { scale(size, values, result); }

int main(int argc, char **argv) {
  size = size_argument(argc, argv);
  values = sample_array(size * size, 3);
  result = sample_array(size * size, 0);
#pragma omp target data map(to : values[ : size * size]) map(from : result[ : size * size])
  measure(argc, argv, run);
  for (long i = 0; i < size * size; i++)
    require(result[i] == 2 * values[i] + 1, "the scaled matrix");
}
