// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A resident sparse matrix of SIZE rows times a vector: teams share the rows, and threads each row.
#include "../sparse.h"

static void multiply(long rows, const int *starts, const int *columns, const double *values,
                     const double *x, double *y) {
#pragma omp target teams distribute
  for (long row = 0; row < rows; row++) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int k = starts[row]; k < starts[row + 1]; k++)
      sum += values[k] * x[columns[k]];
    y[row] = sum;
  }
}

static long size;
static struct sparse a;
static double *vector, *product;

static void run(void) { multiply(size, a.starts, a.columns, a.values, vector, product); }

int main(int argc, char **argv) {
  size = size_argument(argc, argv);
  a = sparse_matrix(size);
  vector = sample_array(size, 5);
  product = sample_array(size, 0);
  int *starts = a.starts, *columns = a.columns;
  double *values = a.values;
#pragma omp target data map(to : starts[ : size + 1], columns[ : size * IN_ROW], vector[ : size])  \
    map(to : values[ : size * IN_ROW]) map(from : product[ : size])
  measure(argc, argv, run);
  check_product(a, size, product);
}
