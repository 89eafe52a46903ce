// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// With OMP_CANCELLATION, a cancelled loop, sections or region ends early and the next one is whole.
// RUN: %compile
// RUN: env OMP_CANCELLATION=true %t on
// RUN: %t
// RUN: %compile -O0 && env OMP_CANCELLATION=true %t on
#include "check.h"

enum { N = 5000, THREADS = 70 };

static void cancel_constructs(int is_on) {
  int first = 0, second = 0, sections = 0, after = 0;
#pragma omp parallel num_threads(THREADS)
  {
#pragma omp for schedule(dynamic)
    for (int i = 0; i < N; i++) {
#pragma omp cancel for if (i == 3)
#pragma omp cancellation point for
#pragma omp atomic
      first++;
    }
#pragma omp for
    for (int i = 0; i < N; i++) {
#pragma omp cancellation point for
#pragma omp atomic
      second++;
    }
#pragma omp sections
    {
      {
#pragma omp cancel sections
        sections++;
      }
    }
#pragma omp cancel parallel if (omp_get_thread_num() == 5)
#pragma omp barrier
#pragma omp cancellation point parallel
#pragma omp atomic
    after++;
  }
  EXPECT_EQ(first < N, is_on);
  EXPECT_EQ(second, N);
  EXPECT_EQ(sections, !is_on);
  EXPECT_EQ(after, is_on ? 0 : THREADS);
}

int main(int argc, char **argv) {
  int is_on = argc > 1;
#pragma omp target
  {
    EXPECT_EQ(omp_get_cancellation(), is_on);
    cancel_constructs(is_on);
    cancel_constructs(is_on);
  }
  int after = 0;
#pragma omp target parallel num_threads(THREADS) map(after)
  {
#pragma omp cancel parallel if (omp_get_thread_num() == THREADS - 1)
#pragma omp barrier
#pragma omp cancellation point parallel
#pragma omp atomic
    after++;
  }
  EXPECT_EQ(after, is_on ? 0 : THREADS);
  return finish_on_device();
}
