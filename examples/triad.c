// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The STREAM triad, a = b + scale * c: one loop, spread over all of a GPU's teams and threads.
#include "report.h"

#include <stdlib.h>

int main(void) {
  const long n = 1 << 20;
  const double scale = 3;
  double *a = malloc(3 * n * sizeof *a);
  if (!a)
    return 1;
  double *b = a + n, *c = b + n;
  for (long i = 0; i < n; i++) {
    b[i] = i;
    c[i] = n - i;
  }

#pragma omp target teams distribute parallel for map(from : a[ : n]) map(to : b[ : n], c[ : n])
  for (long i = 0; i < n; i++)
    a[i] = b[i] + scale * c[i];

  long wrong = 0;
  for (long i = 0; i < n; i++)
    wrong += a[i] != b[i] + scale * c[i];
  free(a);

  printf("triad: %ld of %ld elements are right", n - wrong, n);
  return report(wrong == 0);
}
