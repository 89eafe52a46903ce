// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A task in another function than its reduction updates the copy of a global, of a section of a
// global array, and of a section that a global points to.
// REQUIRES: passes
// RUN: %compile-and-run
// RUN: %compile -g -O0 && %t
// SWEEP: clang
#include "check.h"

#pragma omp begin declare target
static int count, bins[6], storage[4], *pointer;

static void add(int i) {
#pragma omp task in_reduction(+ : count, bins[2 : 3], pointer[1 : 2])
  {
    count++;
    bins[2]++;
    bins[3 + i % 2] += 2;
    pointer[1 + i % 2] += 3;
  }
}

static void add_all(void) {
#pragma omp for reduction(task, + : count, bins[2 : 3], pointer[1 : 2])
  for (int i = 0; i < 16; i++)
    add(i);
}
#pragma omp end declare target

int main(void) {
#pragma omp target
  {
    pointer = storage;
#pragma omp parallel num_threads(8)
    add_all();
    EXPECT_EQ(count, 16);
    EXPECT(bins[1] == 0 && bins[2] == 16 && bins[3] == 16 && bins[4] == 16 && bins[5] == 0);
    EXPECT(storage[0] == 0 && storage[1] == 24 && storage[2] == 24 && storage[3] == 0);
  }
  return finish_on_device();
}
