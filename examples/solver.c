// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A solver of Poisson's equation for the host, which docs/porting.md moves to a GPU.
#include <stdio.h>

enum { N = 64, SWEEPS = 20 };
static double grid[N][N], next[N][N], heat[N][N];

// Gives the sum of the squares of the changes.
static double sweep(double (*from)[N], double (*to)[N], double (*source)[N]) {
  double change = 0;
#pragma omp parallel for schedule(static, 4) reduction(+ : change)
  for (int i = 1; i < N - 1; i++)
    for (int j = 1; j < N - 1; j++) {
      double around = from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1];
      to[i][j] = (around + source[i][j]) / 4;
      change += (to[i][j] - from[i][j]) * (to[i][j] - from[i][j]);
    }
  return change;
}

int main(void) {
  double change = 0;
  heat[N / 4][N / 4] = 100;
  for (int step = 0; step < SWEEPS; step += 2) {
    if (step == SWEEPS / 2)
      heat[N / 2][N / 2] = 50;
    sweep(grid, next, heat);
    change = sweep(next, grid, heat);
  }
  printf("change %.4f, centre %.4f\n", change, grid[N / 2][N / 2]);
}
