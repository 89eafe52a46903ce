// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A task with in_reduction on a global ignores the address that the runtime gives it, so threads
// race on the global. Whether they collide is certain only in the simulator.
// REQUIRES: simulator
// UNSUPPORTED: passes
// RUN: %compile && not %t 2>&1 | FileCheck %s
// CHECK: on the device: got {{[1-7]}}, not 8
#include "check.h"

#pragma omp begin declare target
static int count;

static void add_one(void) {
#pragma omp task in_reduction(+ : count)
  count++;
}

static void count_to(int limit) {
#pragma omp for reduction(task, + : count)
  for (int i = 0; i < limit; i++)
    add_one();
  EXPECT_EQ(count, limit);
}
#pragma omp end declare target

int main(void) {
#pragma omp target parallel num_threads(8)
  count_to(8);
  return finish_on_device();
}
