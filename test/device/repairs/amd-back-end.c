// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// At -O0, a value survives a branch that only some lanes take, and an address on the stack a
// negative offset.
// RUN: %compile -O0 && %t
// RUN: %offload -O0 -c %s -o %t.o && %offload -O2 %t.o -o %t && %t
// REQUIRES: passes
// SWEEP: arch
#include "check.h"

int main(void) {
  int marks[4][3] = {0};
#pragma omp target teams distribute map(marks)
  for (int team = 0; team < 4; team++) {
    int x = -1;
#pragma omp parallel num_threads(3)
    {
#pragma omp for lastprivate(conditional : x) nowait
      for (int i = 0; i < 150 - 49 * team; i++)
        if (i % 37 == 5)
          x = i;
      marks[team][omp_get_thread_num()] = 1;
    }
  }
  for (int i = 0; i < 12; i++)
    EXPECT_EQ(marks[i / 3][i % 3], 1);

  double sums[2] = {0};
#pragma omp target map(sums)
  {
    double *pointer = sums;
#pragma omp parallel for reduction(+ : pointer[1 : 1]) schedule(dynamic)
    for (int i = 0; i < 10; i++)
      pointer[1] += i;
  }
  EXPECT(sums[1] == 45);
  return finish_on_device();
}
