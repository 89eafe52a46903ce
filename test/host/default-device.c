// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Unless the user chooses, the default device is the first that can run the program.
// REQUIRES: gfx90a
// RUN: %compile
// RUN: env OMPWAVE_SIM=gfx1103,gfx90a,gfx90a %t 1
// RUN: env OMPWAVE_SIM=gfx90a,gfx1103 %t 0
// RUN: env OMPWAVE_SIM=gfx1103,gfx90a,gfx90a OMP_DEFAULT_DEVICE=2 %t 2
// RUN: env OMPWAVE_SIM=gfx1103,gfx90a,gfx90a %t 2 set
// RUN: not env OMPWAVE_SIM=gfx1103,gfx90a OMP_DEFAULT_DEVICE=0 %t 0 2>&1 | FileCheck %s
// RUN: not env OMPWAVE_SIM=gfx1103,gfx90a %t 0 set 2>&1 | FileCheck %s
// CHECK: but device 0 is gfx1103
// RUN: %compile -DUNIFIED
// The kernel driver sets XNACK for the whole process.
// RUN: %if !rocr %{ env OMPWAVE_SIM=gfx90a,gfx90a:xnack+ %t 1 %}
#ifdef UNIFIED
#pragma omp requires unified_shared_memory
#endif

#include "check.h"

#include <stdlib.h>

static void expect_device(int expected) {
  EXPECT_EQ(omp_get_default_device(), expected);
  int *block = omp_target_alloc(sizeof *block, omp_get_default_device()), used = -1;
#pragma omp target map(used) is_device_ptr(block) nowait
  used = *block = omp_get_device_num();
#pragma omp taskwait
  EXPECT_EQ(used, expected);
  omp_target_free(block, expected);
}

int main(int argc, char **argv) {
  int expected = (int)strtol(argv[1], NULL, 10);
  if (argc > 2)
    omp_set_default_device(expected);
#pragma omp parallel num_threads(3)
  expect_device(expected);
  return finish_on_device();
}
