// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OMPWAVE_CHECK=bounds finds the overruns that stay inside one of the driver's allocations.
// REQUIRES: simulator, passes
// SWEEP: wave
// RUN: %compile -g
// RUN: env OMPWAVE_CHECK=bounds not %t 2>&1 | FileCheck %s
// FULL-SWEEP: arch, clang
#include <stdlib.h>
#include <string.h>

struct particle {
  float position[3];
};

#pragma omp begin declare target
double table[16];
const short weights[5] = {1, 4, 6, 4, 1};
struct particle particles[3];
char *kept;

// Like a library's function: each call is a place of its own, although one instruction serves all.
__attribute__((noinline, nodebug)) static void poke(char *byte) { *byte = 1; }
#pragma omp end declare target

static int overrun_globals(int n) {
  int sum = 0;
#pragma omp target parallel for
  for (int i = 0; i <= n; i++)
    table[i] = i;
  // CHECK: global overrun: write of 8 bytes, 0 bytes past the end of table, which has 128 bytes
  // CHECK: at {{.*}}bounds.c:[[@LINE-2]]:
  // CHECK: check the index against the variable's size
#pragma omp target map(sum)
  sum = weights[n - 10];
  // CHECK: global overrun: read of {{.}} bytes, 2 bytes past the end of weights, which has 10 bytes
  // CHECK: at {{.*}}bounds.c:[[@LINE-2]]:
#pragma omp target parallel num_threads(1)
#pragma omp atomic
  particles[n - 13].position[1] += 1;
  // CHECK: global overrun: {{.*}} 4 bytes past the end of particles, which has 36 bytes
  return sum;
}

static int misuse_the_heap(int n) {
  int sum = 0;
#pragma omp target
  kept = calloc(n + 5, 1);
#pragma omp target
  kept[n + 5] = 1;
  // CHECK: heap overrun: write of 1 bytes, 0 bytes past the end of a block of 21 bytes
  // CHECK: at {{.*}}bounds.c:[[@LINE-2]]:
  // CHECK: check the index against the size that was allocated
#pragma omp target map(sum)
  sum += kept[n - 17];
  // CHECK: heap overrun: read of 1 bytes, 1 bytes before the start of a block of 21 bytes
  // CHECK: at {{.*}}bounds.c:[[@LINE-2]]:
#pragma omp target
  memset(kept, 0, n + 9);
  // CHECK: heap overrun: write
  // CHECK: {{at|from}} {{.*}}bounds.c:[[@LINE-2]]:
#pragma omp target
  {
    poke(kept + n + 5);
    // CHECK: heap overrun: write
    // CHECK: from {{.*}}bounds.c:[[@LINE-2]]:
    poke(kept + n + 6);
    // CHECK: heap overrun: write
    // CHECK: from {{.*}}bounds.c:[[@LINE-2]]:
  }
#pragma omp target map(sum)
  {
    const volatile char *before = kept;
    kept = realloc(kept, 4000);
    sum += before[2];
    // CHECK: use after free: read of 1 bytes
    // CHECK: at {{.*}}bounds.c:[[@LINE-2]]:
    free(kept);
  }
#pragma omp target parallel for
  for (int i = 0; i < n; i++)
    kept[i] = 1;
  // CHECK: use after free: write of 1 bytes
  // CHECK: at {{.*}}bounds.c:[[@LINE-2]]:
  // CHECK: free the block after its last use
  return sum;
}

int main(int argc, char **argv) {
  overrun_globals(15 + argc);
  misuse_the_heap(15 + argc);
  // CHECK: OMPWAVE_CHECK found 10 mistakes in kernels
}
