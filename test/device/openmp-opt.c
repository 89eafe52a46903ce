// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OpenMPOpt can convert a kernel to SPMD, build its state machine and move variables to LDS, and
// the kernels are right afterwards. An SPMD triad keeps nothing of the runtime, even beside them.
// RUN: %compile -Rpass=openmp-opt -Xoffload-linker -mllvm=-pass-remarks=openmp-opt 2>&1 | FileCheck %s
// RUN: env OMPWAVE_SIM_COUNTS=%t.counts %t
// RUN: grep triad %t.counts | FileCheck %s --check-prefix=TRIAD
// SWEEP: clang
#include "check.h"

enum { N = 100 };
static int a[N], b[N];

// CHECK-DAG: [OMP120]
// CHECK-DAG: [OMP111]
static void convert(void) {
#pragma omp target teams distribute map(b)
  for (int row = 0; row < 10; row++) {
    int ends[2] = {row * 10, (row * 10) + 9};
#pragma omp parallel for
    for (int column = 0; column < 10; column++)
      b[ends[0] + column] = ends[1] - 9 + column;
  }
}

// CHECK-DAG: [OMP131]
static int stay_generic(void) {
  int threads = 0;
#pragma omp target map(threads)
  {
    omp_set_num_threads(3);
#pragma omp parallel
#pragma omp atomic
    threads++;
  }
  return threads;
}

// Every thread reads the counter, and then thread 0 alone writes it.
static void count_after_reading(void) {
#pragma omp target teams num_teams(1) map(a)
  {
    int counter = 0;
    for (int i = 0; i < 10; i++) {
#pragma omp parallel num_threads(1)
      a[i] = counter;
      if (counter % 2)
        a[N - 1] = counter;
      counter++;
    }
  }
  EXPECT_EQ(a[N - 1], 9);
}

// TRIAD: "barriers": 0, "atomics": 0, "lds_bytes": 0, {{.*}}"scratch_bytes": 0
static void triad(int count) {
#pragma omp target teams distribute parallel for map(a, b)
  for (int i = 0; i < count; i++)
    a[i] = b[i] + (3 * b[i]);
}

int main(int argc, char **argv) {
  convert();
  EXPECT_EQ(stay_generic(), 3);
  count_after_reading();
  triad(N * argc);
  for (int i = 0; i < N; i++)
    EXPECT_EQ(a[i], 4 * i);
  return finish_on_device();
}
