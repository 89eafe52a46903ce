// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Many waves allocate and free at once. None gets null, or a block that another has, while the heap
// has room to spare; and a heap that they fill has been used to the last block.
// UNSUPPORTED: checked-heap
// RUN: %compile -DITERATIONS=%if simulator %{4096%} %else %{1048576%}
// RUN: %t
// RUN: env LIBOMPTARGET_HEAP_SIZE=256K %t fill
// TIDY: -DITERATIONS=1
#include "check.h"

#include <stdlib.h>

static void churn(int size_count) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < ITERATIONS; i++) {
    int length = 4 + i % size_count * 12;
    volatile int *block = malloc(length * sizeof(int));
    EXPECT(block);
    if (!block)
      continue;
    block[0] = block[length - 1] = i;
    EXPECT_EQ(block[0] + block[length - 1], 2 * i);
    free((void *)block);
  }
}

static void fill(int size) {
  enum { HEAP = 256 << 10, THREADS = 512 };
  int blocks = 0;
#pragma omp target teams distribute parallel for num_teams(4) map(blocks)
  for (int i = 0; i < THREADS; i++)
    for (void *volatile block; (block = malloc(size));) {
#pragma omp atomic
      blocks++;
    }
  EXPECT_EQ(blocks, HEAP / size);
}

int main(int argc, char **argv) {
  (void)argv;
  if (argc > 1) {
    fill(64);
  } else {
    churn(1);
    churn(5);
  }
  return finish_on_device();
}
