// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A parallel region runs inside each kind of task: alone in its kernel, after another region, and
// nested in one. Each kind has a program of its own, since the optimiser looks at all of it.
// RUN: %compile -DTASK='"omp taskloop shared(cells)"' && %t
// RUN: %compile -DTASK='"omp task shared(cells) depend(out : others)"' && %t
// FULL-SWEEP: clang
#include "check.h"

#ifndef TASK
#define TASK "omp task shared(cells)"
#endif
#define FILL_IN_TASK(level) _Pragma(TASK) for (int row = 0; row < 3; row++) fill(cells[row], level)

#pragma omp begin declare target
static void fill(int *row, int level) {
#pragma omp parallel for
  for (int column = 0; column < 3; column++)
    row[column] += omp_get_level() == level;
}
#pragma omp end declare target

int main(void) {
  int cells[3][3] = {0}, others = 0;
#pragma omp target map(cells, others)
  {
    FILL_IN_TASK(1);
  }

#pragma omp target map(cells, others)
  {
#pragma omp parallel num_threads(2)
#pragma omp atomic
    others++;
    FILL_IN_TASK(1);
  }

#pragma omp target parallel num_threads(4) map(cells, others)
#pragma omp single
  {
    FILL_IN_TASK(2);
  }

  for (int i = 0; i < 9; i++)
    EXPECT_EQ(cells[i / 3][i % 3], 3);
  EXPECT_EQ(others, 2);
  return finish_on_device();
}
