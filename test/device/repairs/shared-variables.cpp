// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The workers of a generic kernel reach the main thread's variables that clang leaves on its stack.
// REQUIRES: passes
// RUN: %compile-and-run
// RUN: %compile -g -O0 && %t
// SWEEP: clang
#include "check.h"

struct Totals {
  int parts[8] = {};
  void fill(int value) {
#pragma omp parallel for
    for (int i = 0; i < 8; i++)
      parts[i] += value;
  }
  int sum() const { return parts[0] + parts[3] + parts[7]; }
};

static Totals ones() {
  Totals totals;
  totals.fill(1);
  return totals;
}

static int spread(const int &value) {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < 10; i++)
    sum += value;
  return sum;
}

static int sum_of_copy(Totals totals) {
  totals.fill(2);
  return totals.sum();
}

static void objects_and_temporaries(int n) {
#pragma omp target
  {
    Totals totals;
    totals.fill(n);
    EXPECT_EQ(totals.sum(), 3 * n);
    EXPECT_EQ(spread(n + 1), 10 * n + 10);
    Totals returned = ones();
    returned.fill(n);
    EXPECT_EQ(returned.sum(), 3 * n + 3);
    EXPECT_EQ(sum_of_copy(totals), 3 * n + 6);
  }
}

struct Large {
  int cells[40];
};

static Large large(int value) {
  Large result = {};
  result.cells[39] = value;
  return result;
}

static int returned_and_shared(int n) {
  const Large kept = large(n);
  Large filled = large(1);
#pragma omp parallel for
  for (int i = 0; i < 39; i++)
    filled.cells[i] = i;
  return spread(kept.cells[39]) + filled.cells[38] + filled.cells[39];
}

static void lastprivate_array() {
  int last[4] = {0}, row;
#pragma omp target teams distribute lastprivate(last, row) map(last, row) num_teams(2)
  for (row = 0; row < 5; row++)
#pragma omp parallel for
    for (int i = 0; i < 4; i++)
      last[i] = row * 10 + i;
  EXPECT(last[0] == 40 && last[3] == 43 && row == 5);
}

static void variables_of_teams_loop(int *cells, int n) {
  int scale = 2;
#pragma omp target teams loop collapse(2) map(cells[ : 6 * n]) firstprivate(scale)
  for (int a = 0; a < 2; a++)
    for (int b = 0; b < 3; b++) {
      int base = spread(b);
#pragma omp parallel for
      for (int i = 0; i < n; i++)
        cells[(a * 3 + b) * n + i] = base + scale * a + i;
    }
  for (int i = 0; i < 6 * n; i++)
    EXPECT_EQ(cells[i], i / n % 3 * 10 + i / n / 3 * 2 + i % n);
}

int main() {
  int cells[6 * 5];
  objects_and_temporaries(4);
#pragma omp target
  EXPECT_EQ(returned_and_shared(4), 79);
  lastprivate_array();
  variables_of_teams_loop(cells, 5);
  return finish_on_device();
}
