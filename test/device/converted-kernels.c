// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// When the optimiser lets all threads run a kernel's sequential part, they still agree on its
// course.
// RUN: %compile && %t | FileCheck %s --match-full-lines --implicit-check-not=once
// RUN: %if simulator %{ env OMPWAVE_SIM_SEED=1 %t && env OMPWAVE_SIM_SEED=2 %t %}
// SWEEP: clang
// CHECK: once
// CHECK-NEXT: ok
#include "check.h"

enum { N = 256 };

// Every thread reads the flag before thread 0 changes it.
static void branch_on_a_changed_flag(void) {
  int flag = 0, seen[N] = {0}, total = 0;
#pragma omp target map(flag, seen)
  if (flag == 0) {
    flag = 1;
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      seen[i] = 1;
  }
  for (int i = 0; i < N; i++)
    total += seen[i];
  EXPECT_EQ(total, N);
}

// The main thread's own ICV reaches the region.
static void set_an_icv(void) {
  int seen[N] = {0};
#pragma omp target map(seen)
  {
    omp_set_num_threads(3);
#pragma omp parallel
    seen[omp_get_thread_num()] = omp_get_num_threads();
  }
  EXPECT_EQ(seen[0], 3);
  EXPECT_EQ(seen[3], 0);
}

// Each wave would read a time of its own.
static void read_the_clock(void) {
  double seen[N];
#pragma omp target map(from : seen)
  {
    double start = omp_get_wtime();
#pragma omp parallel for firstprivate(start)
    for (int i = 0; i < N; i++)
      seen[i] = start;
  }
  EXPECT(seen[0] == seen[N - 1]);
}

// printf works with the lanes that call it, of which the conversion would let only one store.
static void print_once(void) {
  int seen[N];
#pragma omp target map(from : seen)
  {
    printf("once\n");
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      seen[i] = 1;
  }
  EXPECT_EQ(seen[N - 1], 1);
}

int main(void) {
  branch_on_a_changed_flag();
  set_an_icv();
  read_the_clock();
  print_once();
  return finish_on_device();
}
