// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A checked heap holds freed blocks back, and still gives all its room to a program that needs it.
// REQUIRES: passes
// UNSUPPORTED: sanitizer
// RUN: %if gpu %{ export ASAN_OPTIONS=detect_leaks=0 %}
// RUN: %compile -fsanitize=address -fgpu-sanitize -Wno-option-ignored \
// RUN:   -DITERATIONS=%if simulator %{4096%} %else %{65536%}
// RUN: env LIBOMPTARGET_HEAP_SIZE=%if simulator %{256K%} %else %{1M%} %t
// FULL-SWEEP: wave, clang
// TIDY: -DITERATIONS=1
#include "check.h"

#include <stdint.h>
#include <stdlib.h>

enum { LEAST_HEAP = 256 << 10 };

static void holds_blocks_back(void) {
#pragma omp target
  {
    uintptr_t freed[20];
    for (int i = 0; i < 20; i++) {
      void *volatile block = malloc(48);
      freed[i] = (uintptr_t)block;
      free(block);
      for (int earlier = 0; earlier < i; earlier++)
        EXPECT(freed[earlier] != freed[i]);
    }
  }
}

// Every byte is checked, at each remainder of the shadow's granules and words.
static void gives_exact_sizes(void) {
#pragma omp target parallel for num_threads(64)
  for (size_t size = 0; size <= 130; size++) {
    volatile char *block = malloc(size);
    EXPECT(block && (uintptr_t)block % 16 == 0);
    for (size_t i = 0; block && i < size; i++)
      block[i] = 1;
    free((void *)block);
  }
}

// Together the blocks are many times the heap.
static void churns(void) {
#pragma omp target teams distribute parallel for num_teams(4) thread_limit(128)
  for (int i = 0; i < ITERATIONS; i++) {
    int length = 100 + i % 3 * 33;
    volatile int *block = malloc(length * sizeof(int));
    EXPECT(block);
    if (!block)
      continue;
    block[0] = block[length - 1] = i;
    EXPECT_EQ(block[0] + block[length - 1], 2 * i);
    free((void *)block);
  }
}

// Gives how many blocks fitted, and frees them.
static long fill(size_t size) {
  long count = 0;
#pragma omp target parallel num_threads(64) reduction(+ : count)
  {
    void **list = NULL;
    for (void **block; (block = (void **)malloc(size)); list = block, count++)
      *block = (void *)list;
#pragma omp barrier
    for (void **next; list; list = next) {
      next = (void **)*list;
      free((void *)list);
    }
  }
  return count;
}

int main(void) {
  holds_blocks_back();
  gives_exact_sizes();
  churns();
  long first = fill(256);
  EXPECT(first >= LEAST_HEAP / 256);
  EXPECT(fill(LEAST_HEAP) >= 1);
  EXPECT_EQ(fill(256), first);
  return finish_on_device();
}
