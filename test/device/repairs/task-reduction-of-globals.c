// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A task in another function than its reduction updates the copy of a global.
// REQUIRES: passes
// RUN: %compile-and-run
// RUN: %compile -g -O0 && %t
// SWEEP: clang
#include "check.h"

#pragma omp begin declare target
static int count;

static void add(int i) {
#pragma omp task in_reduction(+ : count)
  count += i;
}

static void add_all(void) {
#pragma omp for reduction(task, + : count)
  for (int i = 0; i < 16; i++)
    add(i);
}
#pragma omp end declare target

int main(void) {
#pragma omp target
  {
#pragma omp parallel num_threads(8)
    add_all();
    EXPECT_EQ(count, 120);
  }
  return finish_on_device();
}
