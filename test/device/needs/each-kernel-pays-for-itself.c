// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each kernel records its own needs, and has the same resources whatever else is in the program.
// REQUIRES: passes, simulator
// RUN: %compile -DALONE && env OMPWAVE_SIM_COUNTS=alone %t
// RUN: %compile && env OMPWAVE_SIM_COUNTS=together LIBOMPTARGET_KERNEL_TRACE=1 %t 2> trace
// RUN: diff <(head -4 alone) <(head -4 together)
// RUN: FileCheck %s < trace
// SWEEP: clang
#include "check.h"

#include <stdlib.h>

static void plain_loops(int *cells) {
  // CHECK-NOT: {{waits|allocates|prints|nests|tasks}}
#pragma omp target teams distribute parallel for map(cells[ : 1000])
  for (int i = 0; i < 1000; i++)
    cells[i] = i;
#pragma omp target teams distribute parallel for map(cells[ : 1000]) schedule(static, 3)
  for (int i = 0; i < 1000; i++)
    cells[i] += omp_get_thread_num() < 0;
#pragma omp target teams distribute map(cells[ : 1000])
  for (int row = 0; row < 10; row++)
#pragma omp parallel
  {
    int old = cells[100 * row];
#pragma omp barrier
#pragma omp masked
    cells[100 * row] = old + 1;
  }
  int sum = 0;
#pragma omp target teams distribute parallel for map(cells[ : 1000]) reduction(+ : sum)
  for (int i = 0; i < 1000; i++)
    sum += cells[i] - i;
  EXPECT(cells[900] == 901 && sum == 10);
}

#ifndef ALONE
static void others(int *cells) {
  // CHECK: others{{.*}} has-tasks
#pragma omp target parallel map(cells[ : 1000])
#pragma omp masked
#pragma omp task
  cells[0]++;
  // CHECK: others{{.*}} waits
#pragma omp target parallel for ordered map(cells[ : 1000])
  for (int i = 0; i < 5; i++)
#pragma omp ordered
    cells[0]++;
  // CHECK: others{{.*}} allocates{{$}}
#pragma omp target map(cells[ : 1000])
  {
    void *volatile block = malloc(cells[0]);
    free(block);
  }
  // CHECK: others{{.*}} prints{{$}}
#pragma omp target map(cells[ : 1000])
  printf("%d\n", cells[0]);
  // CHECK: others{{.*}} mode=generic
#pragma omp target teams num_teams(2) reduction(+ : cells[ : 100])
  {
    omp_set_num_threads(5);
#pragma omp parallel for reduction(+ : cells[ : 100])
    for (int i = 0; i < 100; i++)
      cells[i]++;
  }
  // CHECK: others{{.*}} nests
#pragma omp target parallel num_threads(2) map(cells[ : 1000])
#pragma omp parallel
  cells[omp_get_ancestor_thread_num(1)]++;
}
#endif

int main(void) {
  int cells[1000];
  plain_loops(cells);
#ifndef ALONE
  others(cells);
#endif
  return finish_on_device();
}
