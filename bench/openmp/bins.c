// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A histogram of SIZE resident keys, as a reduction over an array of BINS ints.
#include "../timing.h"

#include <string.h>

#ifndef BINS
#define BINS 64
#endif

static long size;
static int *keys, expected[BINS];

static void check_histogram(long n, const int *key) {
  int bins[BINS] = {0};
#pragma omp target teams distribute parallel for reduction(+ : bins)
  for (long i = 0; i < n; i++)
    bins[key[i]]++;
  require(memcmp(bins, expected, sizeof bins) == 0, "the histogram");
}

static void run(void) { check_histogram(size, keys); }

int main(int argc, char **argv) {
  size = size_argument(argc, argv);
  keys = malloc((size_t)size * sizeof *keys);
  require(keys != NULL, "host memory");
  for (long i = 0; i < size; i++) {
    keys[i] = sample_key(i, BINS);
    expected[keys[i]]++;
  }
#pragma omp target data map(to : keys[ : size])
  measure(argc, argv, run);
}
