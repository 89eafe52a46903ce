// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A kernel that increments one int in pinned host memory.
#include "common.cuh"

__global__ void increment(int *count) { ++*count; }

int main(int argc, char **argv) {
  static int *count = pinned<int>(1);
  *count = 0;
  int runs = measure(argc, argv, [] {
    increment<<<1, 1>>>(count);
    wait();
  });
  require(*count == runs, "one increment for each run");
}
