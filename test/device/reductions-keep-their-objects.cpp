// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A private copy that owns memory is combined before it is destroyed, and destroyed once. A team's
// copy of a variable counts, whichever of its threads changed it.
// RUN: %compile-and-run
// RUN: %if full %{ %compile-O0-and-run %}
#include "check.h"

#pragma omp begin declare target
struct Sum {
  volatile long *value = new long(0);
  Sum() { __atomic_fetch_add(&alive, 1, __ATOMIC_RELAXED); }
  Sum(const Sum &) = delete;
  Sum &operator=(const Sum &) = delete;
  ~Sum() {
    EXPECT(*value >= 0);
    *value = -1000000;
    delete value;
    __atomic_fetch_sub(&alive, 1, __ATOMIC_RELAXED);
  }
  static inline int alive = 0;
};
static Sum *total;
#pragma omp end declare target
#pragma omp declare reduction(+ : Sum : *omp_out.value = *omp_out.value + *omp_in.value)

int main() {
  constexpr int N = 300;
#pragma omp target
  total = new Sum;
  for (int threads : (int[]){32, 100}) {
#pragma omp target teams num_teams(1) thread_limit(threads)
#pragma omp distribute parallel for reduction(+ : total[0 : 1])
    for (int i = 0; i < N; i++)
      *total[0].value = *total[0].value + 1;
  }
#pragma omp target
  {
    EXPECT_EQ(*total->value, 2 * N);
    EXPECT_EQ(Sum::alive, 1);
  }

  int found = 0, count = 0;
#pragma omp target teams num_teams(1) reduction(+ : found) map(count)
#pragma omp distribute parallel for reduction(+ : count)
  for (int i = 0; i < N; i++) {
    count++;
    if (i == 42)
      found = 1;
  }
  EXPECT_EQ(found, 1);
  EXPECT_EQ(count, N);
  return finish_on_device();
}
