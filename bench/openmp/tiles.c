// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The product of resident matrices of SIZE × SIZE doubles, through 16 × 16 arrays of each team.
#include "../timing.h"

#include <omp.h>

enum { TILE = 16 };

static void multiply(int n, const double *a, const double *b, double *c) {
#pragma omp target teams distribute collapse(2) thread_limit(TILE *TILE)
  for (int top = 0; top < n; top += TILE)
    for (int left = 0; left < n; left += TILE) {
      double of_a[TILE][TILE], of_b[TILE][TILE];
#pragma omp parallel num_threads(TILE *TILE)
      {
        int y = omp_get_thread_num() / TILE, x = omp_get_thread_num() % TILE;
        double sum = 0;
        for (int start = 0; start < n; start += TILE) {
          of_a[y][x] = a[(top + y) * n + start + x];
          of_b[y][x] = b[(start + y) * n + left + x];
#pragma omp barrier
          for (int k = 0; k < TILE; k++)
            sum += of_a[y][k] * of_b[k][x];
#pragma omp barrier
        }
        c[(top + y) * n + left + x] = sum;
      }
    }
}

static long size;
static double *first, *second, *product;

static void run(void) { multiply((int)size, first, second, product); }

int main(int argc, char **argv) {
  size = size_argument(argc, argv);
  require(size % TILE == 0, "SIZE is a multiple of 16");
  first = sample_array(size * size, 3);
  second = sample_array(size * size, 5);
  product = sample_array(size * size, 0);
#pragma omp target data map(to : first[ : size * size], second[ : size * size])                    \
    map(from : product[ : size * size])
  measure(argc, argv, run);
  check_matrix_product(size, product);
}
