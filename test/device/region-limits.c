// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A region may use many variables and nest deeply. Past either limit the program stops and says
// why.
// RUN: export LIBOMPTARGET_STACK_SIZE=120K
// RUN: %compile-and-run
// RUN: not %t variables 2>&1 | FileCheck %s --check-prefix=VARIABLES
// RUN: not %t depth 2>&1 | FileCheck %s --check-prefix=DEPTH
// REQUIRES: simulator
#include "check.h"

#define FOUR(X, name) X(name##0) X(name##1) X(name##2) X(name##3)
#define SIXTEEN(X, name) FOUR(X, name##0) FOUR(X, name##1) FOUR(X, name##2) FOUR(X, name##3)
#define SIXTY_FOUR(X, name)                                                                        \
  SIXTEEN(X, name##0) SIXTEEN(X, name##1) SIXTEEN(X, name##2) SIXTEEN(X, name##3)
#define DECLARE(name) int name = one;
#define ADD(name) sum += (name);

// A main thread passes more arguments to its workers than its area in LDS holds.
static void use_many(int one) {
#pragma omp target
  {
    SIXTY_FOUR(DECLARE, a)
    omp_set_num_threads(2);
#pragma omp parallel
    {
      int sum = 0;
      SIXTY_FOUR(ADD, a)
      EXPECT_EQ(sum, 64);
    }
  }
}

// VARIABLES: a parallel region uses more than 127 variables from outside it
static void use_too_many(int one) {
  SIXTY_FOUR(DECLARE, a)
  SIXTY_FOUR(DECLARE, b)
#pragma omp target parallel num_threads(1)
  {
    int sum = 0;
    SIXTY_FOUR(ADD, a)
    SIXTY_FOUR(ADD, b)
    EXPECT_EQ(sum, 128);
  }
}

// DEPTH: parallel regions are nested more than 127 deep
static void nest(int depth) {
#pragma omp parallel num_threads(1)
  if (omp_get_level() < depth)
    nest(depth);
  else
    EXPECT_EQ(omp_get_team_size(depth), 1);
}

int main(int argc, char **argv) {
  int past = argc > 1 ? argv[1][0] : 0;
  use_many(1);
  if (past == 'v')
    use_too_many(1);
#pragma omp target
  nest(past == 'd' ? 128 : 127);
  return finish_on_device();
}
