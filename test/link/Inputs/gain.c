// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A library with a device variable and a kernel.
#include "library.h"

#include <omp.h>

#pragma omp declare target
int gain = 1;
#pragma omp end declare target

int amplified_total(int factor) {
  gain = factor;
#pragma omp target update to(gain)
  int total = 0;
#pragma omp target teams distribute parallel for reduction(+ : total)
  for (int i = 0; i < 100; i++)
    total += omp_is_initial_device() ? 0 : gain * i;
  return total;
}
