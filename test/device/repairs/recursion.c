// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each level of a recursion has its own variables, although only a team's main thread runs it.
// RUN: %compile && %t
// RUN: %offload -O2 -Rpass=openmp-opt -c %s -o %t.o 2>&1 | FileCheck %s
// REQUIRES: passes
// SWEEP: clang
#include "check.h"

#pragma omp begin declare target
static void *volatile escaped;

static void descend(int depth) {
  int own = depth;
  escaped = &own;
  if (depth > 0)
    descend(depth - 1);
  EXPECT_EQ(*(volatile int *)&own, depth);
}

static void pong(int depth);

static void ping(int depth) {
  int sum = depth;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < 10; i++)
    sum += i;
  pong(depth);
  EXPECT_EQ(sum, depth + 45);
}

static void pong(int depth) {
  if (depth > 0)
    ping(depth - 1);
}

__attribute__((noinline)) static void set(int *place, int value) { *place = value; }

static int triangle(int n) {
  // CHECK: recursion.c:[[#@LINE + 1]]:{{.*}}Moving globalized variable to the stack
  int own;
  set(&own, n);
  return n ? triangle(n - 1) + own : 0;
}
#pragma omp end declare target

int main(int argc, char **argv) {
  (void)argv;
#pragma omp target
  descend(argc + 4);
#pragma omp target teams num_teams(2)
  ping(argc + 2);
#pragma omp target parallel num_threads(3)
  EXPECT_EQ(triangle(argc + 3), 10);
  return finish_on_device();
}
