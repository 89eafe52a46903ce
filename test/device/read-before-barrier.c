// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A value that every thread reads before a barrier is the old one, although the back end would
// rather load it where it is first used. That takes a kernel's first read, of one address.
// RUN: %compile-and-run
// RUN: %if simulator %{ env OMPWAVE_SIM_SEED=2 %t %}
// SWEEP: clang
#include "check.h"

enum { N = 256 };

// clang 19 uses a scalar load only for a global.
int count = N;
#pragma omp declare target(count)

int main(void) {
  int at = 0, visits[4 * N] = {0};
// NOLINTNEXTLINE(readability-redundant-parentheses): clang makes them up for linear
#pragma omp target parallel for linear(at : 1) map(at)
  for (int i = 0; i < N; i++)
    visits[at++]++;
  EXPECT(at == N && visits[0] == 1 && visits[N - 1] == 1);

  int seen[N] = {0};
#pragma omp target parallel thread_limit(N)
  {
    int old = count, thread = omp_get_thread_num();
#pragma omp barrier
    if (thread == 0)
      count = -1;
    else
      seen[thread] = old;
  }
  for (int i = 1; i < N; i++)
    EXPECT_EQ(seen[i], N);
  return finish_on_device();
}
