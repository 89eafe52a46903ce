// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A region that maps one int to the device and back.
#include "../timing.h"

static int count;

static void run(void) {
#pragma omp target map(tofrom : count)
  count++;
}

int main(int argc, char **argv) {
  int runs = measure(argc, argv, run);
  require(count == runs, "one increment for each run");
}
