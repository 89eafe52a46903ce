// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A collapsed loop finds its variables without dividing.
// RUN: %compile -Wno-pass-failed %if passes %{ -Rpass=ompwave -Rpass-missed=ompwave %} 2> remarks
// RUN: %if simulator %{ env OMPWAVE_SIM_CUS=2 %} %t
// RUN: %if passes && toolchain %{ FileCheck %s < remarks %}
// SWEEP: clang
#include "check.h"

enum { CELLS = 3000 };
static int visits[CELLS];

static void visit_all(int layers, long rows, unsigned columns) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} multiplies in place of dividing
#pragma omp target teams distribute parallel for collapse(3) map(visits)
  for (int i = 0; i < layers; i++)
    for (long j = 2 * rows; j > 0; j -= 2)
      for (unsigned k = 5; k < columns + 5; k++)
        visits[(i * rows + j / 2 - 1) * columns + k - 5] += 1;
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} multiplies in place of dividing
#pragma omp target teams distribute collapse(2) map(visits) dist_schedule(static, 3)
  for (int i = 0; i < layers; i++)
    for (long j = 0; j < rows * columns; j++)
      visits[i * rows * columns + j] += 2;
  for (long i = 0; i < CELLS; i++) {
    EXPECT_EQ(visits[i], i < layers * rows * columns ? 3 : 0);
    visits[i] = 0;
  }
}

static void short_lengths(unsigned short rows, unsigned char columns) {
#pragma omp target teams distribute parallel for collapse(2) map(visits)
  for (long i = 0; i < rows; i++)
    for (int j = 0; j < columns % 50; j++)
      visits[(i * 50) + j]++;
  for (int i = 0; i < CELLS; i++) {
    EXPECT_EQ(visits[i], i / 50 < rows && i % 50 < columns % 50);
    visits[i] = 0;
  }
}

#if defined(__AMDGCN__) || defined(__NVPTX__)
#pragma omp begin declare target
unsigned long __ompwave_reciprocal(unsigned long divisor);
unsigned long __ompwave_divide(unsigned long number, unsigned long divisor,
                               unsigned long reciprocal, unsigned long last);
#pragma omp end declare target
#define QUOTIENT __ompwave_divide(number, divisor, __ompwave_reciprocal(divisor), last)
#else
#define QUOTIENT 0
#endif

// No test can run loops as long as these.
static void divide_at_the_limits(void) {
  const unsigned long values[] = {1,
                                  2,
                                  3,
                                  7,
                                  641,
                                  1UL << 31,
                                  (1UL << 32) - 2,
                                  (1UL << 32) - 1,
                                  1UL << 32,
                                  6700417UL << 20,
                                  -1UL / 3,
                                  -1UL / 2,
                                  -2UL};
  enum { COUNT = sizeof values / sizeof *values };
#pragma omp target teams distribute parallel for
  for (int i = 0; i < COUNT * COUNT * COUNT; i++) {
    unsigned long last = values[i % COUNT], divisor = values[i / COUNT % COUNT];
    unsigned long number = values[i / COUNT / COUNT] < last ? values[i / COUNT / COUNT] : last;
    EXPECT_EQ(QUOTIENT, number / divisor);
  }
}

int main(void) {
  visit_all(1, 1, 1);
  visit_all(7, 13, 32);
  visit_all(1, 1000, 3);
  visit_all(3, 0, 5);
  short_lengths(40, 54);
  divide_at_the_limits();
  return finish_on_device();
}
