// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// When the optimiser lets all threads run a kernel's sequential part, they still agree on its
// course.
// RUN: %compile-and-run
// RUN: %if simulator %{ env OMPWAVE_SIM_SEED=1 %t && env OMPWAVE_SIM_SEED=2 %t %}
// SWEEP: clang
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

int main(void) {
  branch_on_a_changed_flag();
  set_an_icv();
  return finish_on_device();
}
