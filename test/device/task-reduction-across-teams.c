// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Tasks take part in the reduction of a combined construct.
// RUN: %compile-and-run
#include "check.h"

int main(void) {
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(task, + : sum) num_teams(2)             \
    thread_limit(70)
  for (int i = 0; i < 100; i++)
#pragma omp task in_reduction(+ : sum)
    sum += i;
  EXPECT_EQ(sum, 4950);
  return finish_on_device();
}
