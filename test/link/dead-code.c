// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// At -O0, a program links although the only calls of some function are in code that cannot run.
// Each case is a program of its own, since another kernel might call that function.
//
// RUN: for case in EMPTY_LOOP BEHIND_ABORT ONE_THREAD; do \
// RUN:   %offload -O0 -w -D$case %s -o $case && ./$case || exit; done
// RUN: %offload -g -w -DEMPTY_LOOP %s -o debug && ./debug
// FULL-SWEEP: clang
#include "check.h"

#include <assert.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int count = 1;
#if defined(EMPTY_LOOP)
#pragma omp target teams distribute parallel for collapse(2) reduction(+ : count)
  for (int i = 0; i < argc; i++)
    for (int j = 5; j < 4; j++)
      count++;
#elif defined(BEHIND_ABORT)
  if (argc > 1) {
#pragma omp target thread_limit(1) map(count)
    {
      abort();
#pragma omp parallel
      count++;
    }
  }
#else
#pragma omp target parallel num_threads(1) map(count)
  {
    int *copy = malloc(sizeof *copy);
    assert(copy);
#pragma omp task shared(count)
    *copy = count;
#pragma omp taskwait
    count = *copy;
    free(copy);
  }
#endif
  EXPECT_EQ(count, 1);
  return finish_on_device();
}
