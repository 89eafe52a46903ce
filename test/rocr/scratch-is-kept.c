// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A kernel with a large stack asks ROCr for scratch once, and not at every launch.
// REQUIRES: rocr
// DEFINE: %{requests} = grep -c '"scratch_requests": 1'
// RUN: %compile && env OMPWAVE_SIM_COUNTS=recursive %t && %{requests} recursive | grep -x 1
// RUN: %compile -O0 && env OMPWAVE_SIM_COUNTS=slow %t && %{requests} slow | grep -x '[123]'
// The user's own choice stands, and ROCr's where it could not keep that much.
// RUN: env OMPWAVE_SIM_COUNTS=chosen HSA_NO_SCRATCH_RECLAIM=0 %t && %{requests} chosen | grep -x '2.'
// RUN: env OMPWAVE_SIM_COUNTS=asked HSA_NO_SCRATCH_RECLAIM=1 %t asked && %{requests} asked | grep -x 1
// RUN: env OMPWAVE_SIM_COUNTS=large LIBOMPTARGET_STACK_SIZE=100K %t && %{requests} large | grep -x '2.'
// RUN: env OMPWAVE_SIM_COUNTS=wide OMPWAVE_SIM_CUS=1000 %t && %{requests} wide | grep -x '2.'
// SWEEP: arch
#include "check.h"

#include <stdlib.h>

enum { LAUNCHES = 20 };

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

int main(int argc, char **argv) {
  (void)argv;
  int results[LAUNCHES];
  // From several queues at once, which could not each keep as much.
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < LAUNCHES; i++) {
#pragma omp target map(from : results[i : 1])
    results[i] = fibonacci(10 + i % 2);
  }
  for (int i = 0; i < LAUNCHES; i++)
    EXPECT_EQ(results[i], i % 2 ? 89 : 55);
  const char *inherited = getenv("HSA_NO_SCRATCH_RECLAIM");
  EXPECT(!inherited || *inherited == (argc > 1 ? '1' : '0'));
  return finish_on_device();
}
