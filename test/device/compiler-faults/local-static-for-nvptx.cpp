// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// For NVPTX, clang 19 cannot compile the acquire load that tests a local static's guard, and
// clang 22 leaves the guard out.
// REQUIRES: nvptx
// UNSUPPORTED: passes
// RUN: %if clang-19 %{ not %compile -fno-crash-diagnostics 2>&1 | FileCheck %s --check-prefix=LOAD %}
// RUN: %if !clang-19 %{ %compile && not %t 2>&1 | FileCheck %s --check-prefix=GUARD %}
// LOAD: Cannot select: {{.*}}AtomicLoad
// GUARD: on the device: got {{[0-9]+}}, not 2
#include "check.h"

#pragma omp begin declare target
int initializations;

int count_initialization() {
  int count = 0;
#pragma omp atomic capture
  count = ++initializations;
  return count;
}

int initialized_once() {
  static int count = count_initialization();
  return count;
}
#pragma omp end declare target

int main() {
#pragma omp target parallel num_threads(32)
  EXPECT_EQ(initialized_once() + initializations, 2);
  return finish_on_device();
}
