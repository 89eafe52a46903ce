// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each iteration of `teams loop` below `target` runs once.
// REQUIRES: passes
// RUN: %compile-and-run
// RUN: %compile -g -O0 && %t
// SWEEP: clang
#include "check.h"

static void reduction_and_last_value(long n) {
  long sum = 0, i = -1;
#pragma omp target map(sum, i)
#pragma omp teams loop reduction(+ : sum) lastprivate(i) num_teams(3) thread_limit(70)
  for (i = 0; i < n; i++)
    sum += i + 1;
  EXPECT_EQ(sum, n * (n + 1) / 2);
  EXPECT(n == 0 || i == n);
}

static void nested_loops(unsigned rows) {
  int cells[7][5][3] = {0};
#pragma omp target map(cells)
#pragma omp teams loop collapse(2)
  for (unsigned a = 0; a < rows; a++)
    for (unsigned b = 5; b > 0; b--)
#pragma omp loop
      for (int c = 0; c < 3; c++)
        cells[a][b - 1][c] += c + 1;
  for (int i = 0; i < 7 * 5 * 3; i++)
    EXPECT_EQ(cells[i / 15][i / 3 % 5][i % 3], i % 3 + 1);
}

static int triangle(int n) {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 1; i <= n; i++)
    sum += i;
  return sum;
}

static void regions_in_the_body(int rows) {
  int cells[9][4] = {0}, total = 0, threads = 0;
#pragma omp target map(cells, total, threads)
#pragma omp teams loop reduction(+ : total) num_teams(2)
  for (int row = 0; row < rows; row++) {
    int base = triangle(row);
#pragma omp parallel for reduction(+ : total) firstprivate(rows) num_threads(4)
    for (int i = 0; i < 4; i++) {
      cells[row][i] += base + i;
      total += rows;
      if (row + i == 0)
        threads = omp_get_num_threads();
    }
  }
  EXPECT_EQ(total, 4 * rows * rows);
  EXPECT_EQ(threads, 4);
  for (int i = 0; i < 4 * rows; i++)
    EXPECT_EQ(cells[i / 4][i % 4], i / 4 * (i / 4 + 1) / 2 + i % 4);
}

int main(void) {
  reduction_and_last_value(0);
  reduction_and_last_value(1);
  reduction_and_last_value(1000);
  nested_loops(7);
  regions_in_the_body(9);
  return finish_on_device();
}
