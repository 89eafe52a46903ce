// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A reduction or lastprivate clause inside a region reaches a `declare target` variable.
// REQUIRES: passes
// RUN: %compile-and-run
// RUN: %compile -g -O0 && %t
// SWEEP: clang
#include "check.h"

#pragma omp begin declare target
static int total, last, own = 5;
static double most;
#pragma omp end declare target

int main(void) {
#pragma omp target parallel
#pragma omp for reduction(+ : total) lastprivate(last)
  for (int i = 1; i <= 100; i++)
    total += last = i;
#pragma omp target teams num_teams(1)
#pragma omp distribute parallel for reduction(max : most)
  for (int i = 1; i <= 100; i++)
    most = i > most ? i : most;
#pragma omp target
  {
#pragma omp parallel firstprivate(own)
    own++;
    EXPECT(total == 5050 && last == 100 && most == 100 && own == 5);
  }
#pragma omp target parallel num_threads(4)
  {
#pragma omp single
    last = 7;
#pragma omp for firstprivate(last)
    for (int i = 0; i < 4; i++)
      EXPECT_EQ(last, 7);
  }
  return finish_on_device();
}
