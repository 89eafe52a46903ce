// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An empty launch and its wait.
#include "common.cuh"

__global__ void empty() {}

int main(int argc, char **argv) {
  measure(argc, argv, [] {
    empty<<<1, 1>>>();
    wait();
  });
}
