// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A dot product: a reduction across all teams.
#include "report.h"

#include <stdlib.h>

int main(void) {
  const long n = 1 << 20;
  double *x = malloc(2 * n * sizeof *x);
  if (!x)
    return 1;
  double *y = x + n;
  for (long i = 0; i < n; i++) {
    x[i] = i;
    y[i] = 2;
  }

  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(to : x[ : n], y[ : n])
  for (long i = 0; i < n; i++)
    sum += x[i] * y[i];
  free(x);

  // Every partial sum is a whole number below 2^53, so the order of the additions does not matter.
  printf("dot: %ld products add up to %.0f", n, sum);
  return report(sum == (double)n * (n - 1));
}
