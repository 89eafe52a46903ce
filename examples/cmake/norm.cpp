// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "norm.h"

#include <cmath>

double norm(const double *x, int n) {
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(to : x[ : n])
  for (int i = 0; i < n; i++)
    sum += x[i] * x[i];
  return std::sqrt(sum);
}
