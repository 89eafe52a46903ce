// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A thousand look-ups, at scattered addresses, among SIZE live mappings.
#include "../timing.h"

#include <omp.h>

enum { LOOK_UPS = 1000 };

static long size;
static double *values;

static void run(void) {
  static unsigned long position;
  int device = omp_get_default_device();
  for (int k = 0; k < LOOK_UPS; k++) {
    position = (position + 7919) % (unsigned long)size;
    require(omp_target_is_present(&values[2 * position], device), "the mapping is found");
  }
}

int main(int argc, char **argv) {
  size = size_argument(argc, argv);
  require(size > 0, "SIZE is at least 1");
  values = sample_array(2 * size, 3);
  for (long i = 0; i < size; i++) {
#pragma omp target enter data map(alloc : values[2 * i : 1])
  }
  require(!omp_target_is_present(&values[1], omp_get_default_device()), "the gaps are not mapped");
  measure(argc, argv, run);
}
