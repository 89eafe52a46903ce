// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The host's address of an indirect function works wherever the region finds it.
// REQUIRES: passes
// RUN: %compile-and-run
// RUN: %compile -g -O0 && %t
// SWEEP: clang
#include "check.h"

int twice(int x) { return 2 * x; }
int negated(int x) { return -x; }
#pragma omp declare target to(twice, negated) indirect

static int squared(int x) { return x * x; }

struct step {
  int (*function)(int);
  int value;
};

int main(void) {
  struct step steps[3] = {{twice, 21}, {negated, 5}, {NULL, 7}};
  int (*own)(int) = twice;
#pragma omp target map(steps)
  steps[2].function = squared;
#pragma omp target teams distribute parallel for map(steps) firstprivate(own)
  for (int i = 0; i < 3; i++)
    steps[i].value = own(steps[i].function(steps[i].value));
  EXPECT(steps[0].value == 84 && steps[1].value == -10 && steps[2].value == 98);
  return finish_on_device();
}
