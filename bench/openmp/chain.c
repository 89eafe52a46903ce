// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// SIZE small kernels, each a deferred task that depends on the one before.
#include "../timing.h"

enum { N = 1024 };

static void run_chain(long length, double *a) {
  for (long k = 0; k < length; k++) {
#pragma omp target teams distribute parallel for nowait depend(inout : a[0])
    for (int i = 0; i < N; i++)
      a[i] += 1;
  }
#pragma omp taskwait
}

static long size;
static double *values;

static void run(void) { run_chain(size, values); }

int main(int argc, char **argv) {
  size = size_argument(argc, argv);
  values = sample_array(N, 3);
  long runs = 0;
#pragma omp target data map(tofrom : values[ : N])
  runs = measure(argc, argv, run);
  for (long i = 0; i < N; i++)
    require(values[i] == sample(i, 3) + (double)(runs * size), "the kernels ran in turn");
}
