// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A library whose functions do not know from which region they are called.
#include <omp.h>
#include <stdlib.h>

#pragma omp begin declare target
void add_by_team(int *values, int n, int amount) {
#pragma omp for schedule(static, 3)
  for (int i = 0; i < n; i++)
    values[i] += amount;
}

void add_by_league(int *values, int n, int amount) {
#pragma omp distribute parallel for
  for (int i = 0; i < n; i++)
    values[i] += amount;
}

int sum_in_own_region(const int *values, int n) {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += values[i];
  return sum;
}

void sum_by_team(const int *values, int n, int *sum) {
#pragma omp for reduction(+ : sum[ : 1]) schedule(dynamic, 5)
  for (int i = 0; i < n; i++)
    *sum += values[i];
}

int *shared_block(int n) {
  int *block;
#pragma omp single copyprivate(block)
  block = calloc(n, sizeof *block);
  return block;
}

int place_in_team(void) {
  return omp_get_level() * 10000 + omp_get_num_threads() * 100 + omp_get_thread_num();
}
#pragma omp end declare target
