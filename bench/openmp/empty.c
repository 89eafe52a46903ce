// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An empty target region. It has no result; OMP_TARGET_OFFLOAD=mandatory keeps it off the host.
#include "../timing.h"

static void run(void) {
#pragma omp target
  {
  }
}

int main(int argc, char **argv) { measure(argc, argv, run); }
