// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Objects that were compiled with the passes and without link either way, and with the passes each
// level of a recursion through two files has its own variables.
// DEFINE: %{plain} = %bare-clang --config=%build/clang-%major-plain.cfg -fopenmp \
// DEFINE:   --offload-arch=%arch -I%root/test/include
// RUN: %offload -O2 -c %s -o first.o && %offload -O2 -c %s -DSECOND -o second.o
// RUN: %offload -O2 first.o second.o -o passes && ./passes 5
// RUN: %{plain} -O2 first.o second.o -o plain-link 2>&1 | count 0 && ./plain-link 0
// RUN: %{plain} -O2 -c %s -DSECOND -DWHOLE -o plain.o
// RUN: %offload -O2 plain.o -o plain-object && ./plain-object 0
// REQUIRES: passes
#pragma omp begin declare target
void ping(int depth, int *wrong);
void pong(int depth, int *wrong);

#ifdef SECOND
static void *volatile escaped;

void pong(int depth, int *wrong) {
  int own = depth;
  escaped = &own;
  if (depth > 0)
    ping(depth - 1, wrong);
  *wrong += *(volatile int *)&own != depth;
}
#endif
#pragma omp end declare target

#if !defined(SECOND) || defined(WHOLE)
#include "check.h"

#include <stdlib.h>

void ping(int depth, int *wrong) { pong(depth, wrong); }

int main(int argc, char **argv) {
  int wrong = 0, depth = (int)strtol(argv[argc - 1], NULL, 10);
#pragma omp target map(wrong)
  ping(depth, &wrong);
  EXPECT_EQ(wrong, 0);
  return finish_on_device();
}
#endif
