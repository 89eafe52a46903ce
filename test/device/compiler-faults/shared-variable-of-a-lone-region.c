// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// If a target or teams region holds nothing but a parallel construct, clang puts its private and
// firstprivate variables on each thread's stack, although the threads should share them.
// UNSUPPORTED: passes
// RUN: %compile && not %t 2>&1 | FileCheck %s
// CHECK: received is 0, not 42
#include "check.h"

int main(void) {
  int message = 0, received = 0;
#pragma omp target map(from : received)
#pragma omp parallel num_threads(2)
  {
#pragma omp master
    message = 42;
#pragma omp barrier
    if (omp_get_thread_num() == 1)
      received = message;
  }
  EXPECT_EQ(received, 42);
  return finish_on_device();
}
