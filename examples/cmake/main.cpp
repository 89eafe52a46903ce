// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Scales a vector to length 1. It is made on the device and never leaves it: the program and the
// library share one mapping.
#include "../report.h"
#include "norm.h"

#include <cmath>
#include <vector>

int main() {
  const int n = 1000;
  std::vector<double> vector(n);
  double *x = vector.data();
  double length = 0;

#pragma omp target data map(alloc : x[ : n])
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
      x[i] = std::sin(i);

    const double scale = 1 / norm(x, n);
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
      x[i] *= scale;
    length = norm(x, n);
  }

  printf("normalise: the length is %.6f", length);
  return report(std::abs(length - 1) < 1e-12);
}
