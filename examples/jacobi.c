// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Solves Laplace's equation on a square by Jacobi iteration. The grids stay on the device from the
// first sweep to the last; only the size of each sweep's change comes back.
#include "report.h"

#include <math.h>

enum { N = 24, MAX_SWEEPS = 10000 };
static double grid[N][N], scratch[N][N];

// This function is harmonic, so with it on the border it is also the answer inside.
static double exact(int i, int j) { return (double)(i * i - j * j) / (N * N); }

// Gives the largest change of a point.
static double sweep(double (*from)[N], double (*to)[N]) {
  double change = 0;
#pragma omp target teams distribute parallel for collapse(2) reduction(max : change)
  for (int i = 1; i < N - 1; i++)
    for (int j = 1; j < N - 1; j++) {
      to[i][j] = (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]) / 4;
      change = fmax(change, fabs(to[i][j] - from[i][j]));
    }
  return change;
}

int main(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      if (i == 0 || j == 0 || i == N - 1 || j == N - 1)
        grid[i][j] = scratch[i][j] = exact(i, j);

  int sweeps = 0;
#pragma omp target data map(tofrom : grid) map(to : scratch)
  for (double change = 1; change > 1e-6 && sweeps < MAX_SWEEPS; sweeps += 2) {
    sweep(grid, scratch);
    change = sweep(scratch, grid);
  }

  double error = 0;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      error = fmax(error, fabs(grid[i][j] - exact(i, j)));

  printf("jacobi: the error is %.1e after %d sweeps", error, sweeps);
  return report(error < 1e-4);
}
