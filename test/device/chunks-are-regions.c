// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each chunk that dist_schedule asks for is a parallel region, whatever its size: it ends in a
// barrier, and has private copies of its own.
// RUN: %compile-and-run
#include "check.h"

enum { BLOCK = 128, CHUNKS = 4 };

static void expect_no_overlap(int size) {
  int cells[BLOCK] = {0};
#pragma omp target teams distribute parallel for num_teams(1) thread_limit(BLOCK)                  \
    dist_schedule(static, size) map(cells)
  for (int i = 0; i < size * CHUNKS; i++) {
    volatile int *cell = &cells[(i + i / size * (size / 2)) % size];
    int old = *cell;
    for (volatile int work = i % size < size / 2 ? 100 : 0; work > 0; work--) {
    }
    *cell = old + 1;
  }
  for (int i = 0; i < size; i++)
    EXPECT_EQ(cells[i], CHUNKS);
}

int main(void) {
  expect_no_overlap(BLOCK);
  expect_no_overlap(BLOCK - 28);

  int count = 0;
#pragma omp target teams distribute parallel for num_teams(1) thread_limit(BLOCK)                  \
    dist_schedule(static, BLOCK) schedule(static, 1) reduction(+ : count)
  for (int i = 0; i < BLOCK * CHUNKS; i++) {
    EXPECT_EQ(count, i % BLOCK / omp_get_num_threads());
    count++;
  }
  EXPECT_EQ(count, BLOCK * CHUNKS);
  return finish_on_device();
}
