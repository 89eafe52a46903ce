// For NVPTX, clang 19 cannot compile the acquire load that tests a local static's guard, and
// clang 22 leaves the guard out.
// REQUIRES: nvptx
// XFAIL: *
// RUN: %compile -fno-crash-diagnostics && %t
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
