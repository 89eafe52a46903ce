// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A copy of SIZE doubles in pageable memory: to the device, or with -DBACK from it.
#include "../timing.h"

#include <string.h>

static long size;
static double *values;

static void run(void) {
#ifdef BACK
#pragma omp target update from(values[ : size])
#else
#pragma omp target update to(values[ : size])
#endif
}

int main(int argc, char **argv) {
  size = size_argument(argc, argv);
  values = sample_array(size, 3);
#pragma omp target data map(alloc : values[ : size])
  {
#ifdef BACK
#pragma omp target update to(values[ : size])
    memset(values, 0, (size_t)size * sizeof *values);
    measure(argc, argv, run);
#else
    measure(argc, argv, run);
    memset(values, 0, (size_t)size * sizeof *values);
#pragma omp target update from(values[ : size])
#endif
  }
  for (long i = 0; i < size; i++)
    require(values[i] == sample(i, 3), "the data arrived");
}
