// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each HSA call of a typical program fails in turn. Every run is right, or ends with a message.
//
// RUN: %cc -shared -fPIC %root/test/plugins/Inputs/hsa-shim.c -o libhsa-runtime64.so.1
// RUN: %compile
// RUN: %python %S/Inputs/fail-each-call.py 0x1000 %root/test/plugins/Inputs/with-shim.sh %simdir %t
// Out of resources, after which the runtime gives memory back and tries again:
// RUN: %if full %{ %python %S/Inputs/fail-each-call.py 0x1008 \
// RUN:   %root/test/plugins/Inputs/with-shim.sh %simdir %t %}
// TIMEOUT: 600
#include "check.h"

#include <stdlib.h>

enum { LENGTH = 40000, STRIDE = 1000 };

int scale = 2;
#pragma omp declare target(scale)

int main(void) {
  static int values[LENGTH];
  long sum = 0;
  scale = 3;
#pragma omp target update to(scale)
#pragma omp target data map(tofrom : values)
  {
#pragma omp target teams distribute parallel for nowait depend(out : values) num_teams(1)
    for (int i = 0; i < LENGTH; i += STRIDE)
      values[i] += scale;
#pragma omp target teams distribute parallel for reduction(+ : sum) depend(in : values) num_teams(2)
    for (int i = 0; i < LENGTH; i += STRIDE)
      sum += values[i];
  }
  EXPECT_EQ(sum, 3 * LENGTH / STRIDE);
  EXPECT_EQ(values[STRIDE], 3);

#pragma omp target
  {
    int *volatile block = malloc(sizeof *block);
    printf("heap %s\n", block ? "works" : "is full");
    free(block);
  }
  return finish_on_device();
}
