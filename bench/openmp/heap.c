// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A malloc and a free of 64 bytes in each of SIZE iterations.
#include "../timing.h"

static void use_heap(long n, double *out) {
#pragma omp target teams distribute parallel for
  for (long i = 0; i < n; i++) {
    double *volatile block = malloc(8 * sizeof *out); // volatile, or the optimiser drops the pair
    if (block)
      block[i % 8] = (double)i;
    out[i] = block ? block[i % 8] : -1;
    free(block);
  }
}

static long size;
static double *result;

static void run(void) { use_heap(size, result); }

int main(int argc, char **argv) {
  size = size_argument(argc, argv);
  result = sample_array(size, 0);
#pragma omp target data map(from : result[ : size])
  measure(argc, argv, run);
  for (long i = 0; i < size; i++)
    require(result[i] == (double)i, "a block of its own for each iteration");
}
