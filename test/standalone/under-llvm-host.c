// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// ompwave's device library under LLVM's libomptarget: the heap has its stated size and serves
// shared variables, printf is a stub that never blocks, and a failed assert ends the program.
// REQUIRES: simulator, llvm-19, llvm-22
// RUN: %compile -O0
// RUN: %under-llvm-%major %t | FileCheck %s --implicit-check-not=device
// RUN: not --crash %under-llvm-%major %t fail
// RUN: %compile && %under-llvm-%major %t | FileCheck %s --implicit-check-not=device
// RUN: %if full %{ %offload -O2 %S/../device/tasks.c -o tasks && %under-llvm-%major ./tasks %}
// FULL-SWEEP: clang
// CHECK: ok
#include "check.h"

#include <assert.h>
#include <stdlib.h>

enum { HEAP = 8 << 20, THREADS = 100 };

static void heap_has_its_stated_size(void) {
#pragma omp target
  {
    void *volatile all = malloc(HEAP);
    void *volatile more = malloc(1);
    EXPECT(all && !more);
    free(all);
  }
}

int main(int argc, char **argv) {
  (void)argv;
  int sum = 0;
#pragma omp target teams num_teams(2) thread_limit(THREADS) reduction(+ : sum)
  {
    int *blocks[THREADS];
#pragma omp parallel for
    for (int i = 0; i < THREADS; i++) {
      blocks[i] = calloc(i + 1, sizeof(int));
      blocks[i][i] += i;
      EXPECT_EQ(printf("from the device: %d\n", i), -1);
    }
    for (int i = 0; i < THREADS; i++) {
      sum += blocks[i][i];
      free(blocks[i]);
    }
    EXPECT_EQ(puts("from the device"), EOF);
    assert(argc == 1);
  }
  EXPECT_EQ(sum, THREADS * (THREADS - 1));
  heap_has_its_stated_size();
  return finish_on_device();
}
