// clang 19's NVPTX back end cannot compile the acquire load that tests a local static's guard.
// REQUIRES: nvptx
// XFAIL: clang-19
// RUN: %compile -fno-crash-diagnostics && %t
#include "check.h"

#pragma omp begin declare target
int first_argument(int argument) {
  static int first = argument;
  return first;
}
#pragma omp end declare target

int main(int argc, char **) {
#pragma omp target
  {
    first_argument(argc);
    EXPECT_EQ(first_argument(argc + 1), argc);
  }
  return finish_on_device();
}
