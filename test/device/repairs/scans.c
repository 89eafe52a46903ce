// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Scans start from the original value, at any length.
// REQUIRES: passes
// RUN: %compile -Wno-pass-failed && %t
// RUN: %compile -O0 && %t
// SWEEP: clang
#include "check.h"

enum { MOST = 300 };
static int before[MOST], after[MOST];

static void check_sums(int n, int total) {
  for (int i = 0; i < n; i++) {
    EXPECT_EQ(before[i], 10 + i * (i - 1) / 2);
    EXPECT_EQ(after[i], 10 + i * (i + 1) / 2);
    before[i] = after[i] = 0;
  }
  EXPECT_EQ(total, 10 + (n > 0 ? n * (n - 1) / 2 : 0));
}

static void combined(int n) {
  int sum = 10, other = 10;
#pragma omp target map(sum, after)
#pragma omp parallel for reduction(inscan, + : sum) num_threads(70)
  for (int i = 0; i < n; i++) {
    sum += i;
#pragma omp scan inclusive(sum)
    after[i] = sum;
  }
#pragma omp target map(other, before)
  {
    before[0] = 0;
#pragma omp parallel for simd reduction(inscan, + : other)
    for (int i = 0; i < n; i++) {
      before[i] = other;
#pragma omp scan exclusive(other)
      other += i;
    }
  }
  EXPECT_EQ(sum, other);
  check_sums(n, sum);
}

static void inside_a_region(int n) {
  int sum = 10, other = 10;
  double most = 3.5;
#pragma omp target parallel map(sum, other, most, before, after)
  {
#pragma omp for reduction(inscan, + : sum) reduction(inscan, max : most)
    for (int i = 0; i < n; i++) {
      sum += i;
      most = i > most ? i : most;
#pragma omp scan inclusive(sum, most)
      after[i] = sum;
      EXPECT(most == (i < 4 ? 3.5 : i));
    }
#pragma omp for reduction(inscan, + : other) nowait
    for (int i = 0; i < n; i++) {
      before[i] = other;
#pragma omp scan exclusive(other)
      other += i;
    }
  }
  EXPECT_EQ(sum, other);
  check_sums(n, sum);
}

static void in_each_team(void) {
  long products[3][6];
#pragma omp target teams distribute map(products)
  for (int row = 0; row < 3; row++) {
    long product = row + 1;
#pragma omp parallel for reduction(inscan, * : product)
    for (int i = 0; i < 5; i++) {
      product *= i + 1;
#pragma omp scan inclusive(product)
      products[row][i] = product;
    }
    products[row][5] = product;
  }
  for (int row = 0; row < 3; row++)
    EXPECT(products[row][2] == 6L * (row + 1) && products[row][5] == 120L * (row + 1));
}

int main(void) {
  const int lengths[] = {-4, 0, 1, 2, 65, MOST};
  for (int i = 0; i < 6; i++) {
    combined(lengths[i]);
    inside_a_region(lengths[i]);
  }
  in_each_team();
  return finish_on_device();
}
