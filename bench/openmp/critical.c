// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// SIZE critical sections in one team.
#include "../timing.h"

static long size;

static void run(void) {
  long n = size, sum = 0;
#pragma omp target parallel for map(tofrom : sum)
  for (long i = 0; i < n; i++) {
#pragma omp critical
    sum += i;
  }
  require(sum == n * (n - 1) / 2, "no update was lost");
}

int main(int argc, char **argv) {
  size = size_argument(argc, argv);
  measure(argc, argv, run);
}
