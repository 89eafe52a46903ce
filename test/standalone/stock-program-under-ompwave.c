// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A program built wholly with LLVM 19, with its device library, runs under ompwave's host by
// LD_LIBRARY_PATH alone. LLVM's malloc gets its memory, and runs out where it should.
// REQUIRES: simulator, llvm-19
// RUN: %stock-19 --offload-arch=%arch -O2 %s -o %t
// RUN: env LD_LIBRARY_PATH=%lib ldd %t | FileCheck %s -DLIB=%lib --check-prefix=LIBRARY
// RUN: env LD_LIBRARY_PATH=%lib %t
// RUN: not env LD_LIBRARY_PATH=%lib LIBOMPTARGET_HEAP_SIZE=4K %t 2>&1 | FileCheck %s
// LIBRARY: libomptarget.so.19.1 => [[LIB]]/libomptarget.so.19.1
// CHECK: ompwave: {{.*}}trap
#include "check.h"

#include <stdlib.h>

enum { COUNT = 1000, ROWS = 4, COLUMNS = 300 };

static void reduction_across_teams(void) {
  double values[COUNT], sum = 0;
  for (int i = 0; i < COUNT; i++)
    values[i] = i;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(to : values)
  for (int i = 0; i < COUNT; i++)
    sum += values[i];
  EXPECT_EQ(sum, COUNT * (COUNT - 1) / 2);
}

static void generic_mode_with_malloc(void) {
  int sums[ROWS] = {0};
#pragma omp target teams distribute num_teams(2) map(sums)
  for (int row = 0; row < ROWS; row++) {
    int *cells = malloc(COLUMNS * sizeof *cells);
#pragma omp parallel for
    for (int column = 0; column < COLUMNS; column++)
      cells[column] = row;
    for (int column = 0; column < COLUMNS; column++)
      sums[row] += cells[column];
    free(cells);
  }
  for (int row = 0; row < ROWS; row++)
    EXPECT_EQ(sums[row], row * COLUMNS);
}

int main(void) {
  reduction_across_teams();
  generic_mode_with_malloc();
  return finish_on_device();
}
