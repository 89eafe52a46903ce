// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A region shares its variables although it lies behind a pointer or in another file.
// REQUIRES: passes
// RUN: %offload -O2 -c %s -DOTHER_FILE -o other.o && %compile other.o %if nvptx %{ -DCONSTANT_LENGTHS %} && %t
// SWEEP: clang
struct Row {
  int cells[32];
};

#pragma omp begin declare target
void fill(int *cells, int count);
#ifdef OTHER_FILE
void fill(int *cells, int count) {
#pragma omp parallel for num_threads(8)
  for (int i = 0; i < count; i++)
    cells[i] = i + 1;
}
#endif
#pragma omp end declare target

#ifndef OTHER_FILE
#include "check.h"

#pragma clang diagnostic ignored "-Wvla-cxx-extension"

static int triangle(int n) {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum) num_threads(4)
  for (int i = 0; i < n; i++)
    sum += i;
  return sum;
}

#pragma omp begin declare target
int (*behind_pointer)(int) = triangle; // NOLINT(misc-use-internal-linkage): no link may resolve it
#pragma omp end declare target

static Row returned() {
  Row row = {};
  fill(row.cells, 8);
  return row;
}

int main(int argc, char ** /*argv*/) {
  int sum = 0, last[2] = {0};
#pragma omp target map(sum)
  sum = behind_pointer(5);
  EXPECT_EQ(sum, 10);
#pragma omp target
  {
    const Row row = returned();
    EXPECT_EQ(row.cells[3], 4);
  }
#pragma omp target teams loop map(last)
  for (int i = 0; i < 2; i++) {
#ifdef CONSTANT_LENGTHS
    int cells[8];
#else
    int cells[argc + 7];
#endif
    fill(cells, argc + 7);
    last[i] = cells[argc + 6];
  }
  EXPECT(last[0] == 8 && last[1] == 8);
  return finish_on_device();
}
#endif
