// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The matrix of the sparse workload: 27 diagonals, as a stencil on a cube of side 64 has, in CSR.
#ifndef BENCH_SPARSE_H
#define BENCH_SPARSE_H

#include "timing.h"

enum { IN_ROW = 27, SIDE = 64 };

struct sparse {
  int *starts, *columns;
  double *values;
};

static inline struct sparse sparse_matrix(long rows) {
  struct sparse matrix = {(int *)malloc((size_t)(rows + 1) * sizeof(int)),
                          (int *)malloc((size_t)rows * IN_ROW * sizeof(int)),
                          sample_array(rows * IN_ROW, 3)};
  require(matrix.starts && matrix.columns, "host memory");
  for (long row = 0; row <= rows; row++)
    matrix.starts[row] = (int)(row * IN_ROW);
  for (long i = 0; i < rows * IN_ROW; i++) {
    long k = i % IN_ROW;
    matrix.columns[i] = (int)((i / IN_ROW + (k / 9 * SIDE + k / 3 % 3) * SIDE + k % 3) % rows);
  }
  return matrix;
}

// The vector is sample_array(rows, 5).
static inline void check_product(struct sparse matrix, long rows, double *product) {
  for (long i = 0; i < rows * IN_ROW; i++)
    product[i / IN_ROW] -= matrix.values[i] * sample(matrix.columns[i], 5);
  for (long row = 0; row < rows; row++)
    require(product[row] == 0, "the sparse product");
}

#endif
