// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The sums of SIZE rows of 256 resident doubles: teams share the rows, and threads each row.
#include "../timing.h"

enum { COLUMNS = 256 };

static void sum_rows(long rows, const double *matrix, double *sums) {
#pragma omp target teams distribute
  for (long row = 0; row < rows; row++) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int column = 0; column < COLUMNS; column++)
      sum += matrix[row * COLUMNS + column];
    sums[row] = sum;
  }
}

static long size;
static double *values, *result;

static void run(void) { sum_rows(size, values, result); }

int main(int argc, char **argv) {
  size = size_argument(argc, argv);
  values = sample_array(size * COLUMNS, 3);
  result = sample_array(size, 0);
#pragma omp target data map(to : values[ : size * COLUMNS]) map(from : result[ : size])
  measure(argc, argv, run);
  for (long i = 0; i < size * COLUMNS; i++)
    result[i / COLUMNS] -= values[i];
  for (long row = 0; row < size; row++)
    require(result[row] == 0, "the row sums");
}
