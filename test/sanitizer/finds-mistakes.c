// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// -fgpu-sanitize reports the line and the object of each kind of mistake, and nothing for the same
// code without the mistake.
// REQUIRES: passes
// UNSUPPORTED: sanitizer
// DEFINE: %{build} = %offload -g -fsanitize=address -fgpu-sanitize -Wno-option-ignored %s -o %t
// DEFINE: %{check} = %t && %t each 2>&1 | FileCheck %s
// LeakSanitizer needs ptrace, which a container may forbid.
// RUN: %if gpu %{ export ASAN_OPTIONS=detect_leaks=0 %}
// RUN: %{build} -O2 && %{check}
// RUN: %if full || gpu %{ %{build} -O0 && %{check} %}
// FULL-SWEEP: wave, clang
// TIMEOUT: 300
#include "Inputs/mistakes.h"

#include <stdlib.h>

#pragma omp begin declare target
int table[10];
static const short primes[] = {2, 3, 5, 7, 11};
static int element(const int *values, int i) { return values[i]; }
#pragma omp end declare target

// Mapped data

static void overruns_large_map(int slip) {
  int n = 5000;
  double *x = calloc(n, sizeof *x);
#pragma omp target teams distribute parallel for map(x[ : n])
  for (int i = 0; i < n + slip; i++)
    x[i] = i;
  // CHECK: ompwave: AddressSanitizer: heap-buffer-overflow: write of 8 bytes at [[AT:0x[0-9a-f]+]] in team
  // CHECK-NEXT: at {{.*}}finds-mistakes.c:[[@LINE-2]]{{$}}
  // CHECK-NEXT: [[AT]] is 0 bytes past the end of the mapped variable x[:n] (40000 bytes at 0x
  // CHECK-NEXT: the target construct at {{.*}}finds-mistakes.c:[[@LINE-6]] in overruns_large_map
  EXPECT_EQ(x[n - 1], n - 1);
  free(x);
}

static void overruns_small_map(int slip) {
  char first[3] = {0}, second[5] = {0};
#pragma omp target map(first, second)
  first[2 + slip] = (char)(second[4] + 1);
  // CHECK: heap-buffer-overflow: write of 1 byte at
  // CHECK-NEXT: finds-mistakes.c:[[@LINE-2]]
  // CHECK-NEXT: is 0 bytes past the end of the mapped variable first (3 bytes
  EXPECT_EQ(first[2], 1);
}

static void underruns_section(int slip) {
  int values[100] = {[3] = 7}, result = 0;
#pragma omp target map(values[3 : 10], result)
  result = element(values, 3 - slip);
  // CHECK: heap-buffer-overflow: read of 4 bytes
  // CHECK-NEXT: finds-mistakes.c:{{[0-9]+}} in element
  // CHECK-NEXT: is 4 bytes before the mapped variable values[3:10] (40 bytes
  EXPECT_EQ(result, 7);
}

static void overruns_in_reduction(int slip) {
  int values[300] = {1}, sum = 0;
#pragma omp target teams distribute parallel for map(to : values) reduction(+ : sum)
  for (int i = 0; i < 300 + slip; i++)
    sum += values[i];
  // CHECK: heap-buffer-overflow: read of 4 bytes
  // CHECK-NEXT: finds-mistakes.c:[[@LINE-2]]
  // CHECK-NEXT: is 0 bytes past the end of the mapped variable values (1200 bytes
  EXPECT_EQ(sum, 1);
}

static void overruns_atomically(int slip) {
  int bins[8] = {0};
#pragma omp target parallel for map(bins)
  for (int i = 0; i < 64; i++)
    __atomic_fetch_add(&bins[i % (8 + slip)], 1, __ATOMIC_RELAXED);
  // CHECK: heap-buffer-overflow: write of 4 bytes
  // CHECK-NEXT: finds-mistakes.c:[[@LINE-2]]
  // CHECK-NEXT: is 0 bytes past the end of the mapped variable bins (32 bytes
  EXPECT_EQ(bins[7], 8);
}

static void uses_after_unmap(int slip) {
  int values[10] = {0}, *kept = NULL;
#pragma omp target enter data map(to : values)
  kept = omp_get_mapped_ptr(values, omp_get_default_device());
#pragma omp target exit data map(delete : values) if (slip)
  int others[10] = {0};
#pragma omp target is_device_ptr(kept) map(others)
  kept[2] = others[2];
  // CHECK: use-after-unmap: write of 4 bytes
  // CHECK-NEXT: finds-mistakes.c:[[@LINE-2]]
  // CHECK-NEXT: is 8 bytes into the mapped variable values (40 bytes at {{.*}}), which was unmapped
  // CHECK-SAME: at {{.*}}finds-mistakes.c:[[@LINE-7]]
#pragma omp target exit data map(delete : values)
}

// omp_target_alloc

static void overruns_allocation(int slip) {
  enum { SIZE = (40 << 20) + 12 }; // reaches through several leaves of the guard table
  unsigned char *block = omp_target_alloc(SIZE, omp_get_default_device());
#pragma omp target is_device_ptr(block)
  *(long *)&block[SIZE - 12 + 8 * slip] = block[SIZE / 2] = block[0] = 1;
  // CHECK: heap-buffer-overflow: write of 8 bytes
  // CHECK-NEXT: finds-mistakes.c:[[@LINE-2]]
  // CHECK-NEXT: is 0 bytes past the end of a block from omp_target_alloc (41943052 bytes
  omp_target_free(block, omp_get_default_device());
}

static void uses_freed_allocation(int slip) {
  int device = omp_get_default_device();
  int *block = omp_target_alloc(100, device);
  omp_target_free(slip ? block : NULL, device);
  int *next = omp_target_alloc(100, device);
#pragma omp target is_device_ptr(block)
  block[1] = 1;
  // CHECK: heap-use-after-free: write of 4 bytes
  // CHECK-NEXT: finds-mistakes.c:[[@LINE-2]]
  // CHECK-NEXT: is 4 bytes into a block from omp_target_alloc (100 bytes at {{.*}}), which was freed
  omp_target_free(block, device);
  omp_target_free(next, device);
}

static void frees_allocation_twice(int slip) {
  void *block = omp_target_alloc(100, omp_get_default_device());
  for (int i = 0; i <= slip; i++)
    omp_target_free(block, omp_get_default_device());
  // CHECK: AddressSanitizer: double-free at 0x{{.*}} in omp_target_free
  // CHECK-NEXT: a block from omp_target_alloc (100 bytes
}

// Global variables

static void overruns_global(int slip) {
  table[0] = 5;
#pragma omp target update to(table)
#pragma omp target parallel for
  for (int i = 1; i < 10 + slip; i++)
    table[i] = table[0] + i;
  // CHECK: global-buffer-overflow: write of 4 bytes
  // CHECK-NEXT: finds-mistakes.c:[[@LINE-2]]
  // CHECK-NEXT: is 0 bytes past the end of the global variable table (40 bytes
#pragma omp target update from(table)
  EXPECT_EQ(table[9], 14);
}

static void underruns_global(int slip) {
#pragma omp target
  EXPECT_EQ(element(table, -slip), 5);
  // CHECK: global-buffer-overflow: read of 4 bytes
  // CHECK-NEXT: in element
  // CHECK-NEXT: is 4 bytes before the global variable table (40 bytes
}

static void overruns_constant(int slip) {
#pragma omp target
  EXPECT_EQ(primes[4 + slip], 11);
  // CHECK: global-buffer-overflow: read of 2 bytes
  // CHECK-NEXT: finds-mistakes.c:[[@LINE-2]]
  // CHECK-NEXT: is 0 bytes past the end of the global variable primes (10 bytes
}

// The heap

static void overruns_block(int slip) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 200; i++) {
    char *block = malloc(13);
    block[12 + (slip && i == 150)] = 1;
    free(block);
  }
  // CHECK: heap-buffer-overflow: write of 1 byte
  // CHECK-NEXT: finds-mistakes.c:[[@LINE-4]]
  // CHECK-NEXT: is 0 bytes past the end of a heap block (13 bytes
}

static void underruns_large_block(int slip) {
#pragma omp target
  {
    int *block = calloc(20000, sizeof *block);
    EXPECT_EQ(block[-slip], 0);
    free(block);
  }
  // CHECK: heap-buffer-overflow: read of 4 bytes
  // CHECK-NEXT: finds-mistakes.c:[[@LINE-4]]
  // CHECK-NEXT: is 4 bytes before a heap block (80000 bytes
}

static void overruns_shrunk_block(int slip) {
#pragma omp target
  {
    char *block = realloc(aligned_alloc(64, 64), 60);
    block[59 + slip] = 1;
    free(block);
  }
  // CHECK: heap-buffer-overflow
  // CHECK-NEXT: finds-mistakes.c:[[@LINE-4]]
  // CHECK-NEXT: is 0 bytes past the end of a heap block (60 bytes
}

static void overruns_allocators_block(int slip) {
#pragma omp target
  {
    char *block = omp_alloc(5, omp_default_mem_alloc);
    block[4 + slip] = 1;
    omp_free(block, omp_default_mem_alloc);
  }
  // CHECK: heap-buffer-overflow
  // CHECK-NEXT: finds-mistakes.c:[[@LINE-4]]
  // CHECK-NEXT: is 0 bytes past the end of a heap block
}

static void uses_freed_block(int slip) {
  int *block = NULL;
#pragma omp target map(from : block)
  {
    block = malloc(40);
    free(slip ? block : NULL);
  }
#pragma omp target is_device_ptr(block)
  {
    int *next = malloc(40);
    block[3] = *next = 1;
  }
  // CHECK: heap-use-after-free: write of 4 bytes
  // CHECK-NEXT: finds-mistakes.c:[[@LINE-3]]
  // CHECK-NEXT: is 12 bytes into a freed heap block (up to 40 bytes
}

static void frees_block_twice(int slip) {
#pragma omp target
  {
    void *block = malloc(24);
    for (int i = 0; i <= slip; i++)
      free(block);
  }
  // CHECK: AddressSanitizer: double-free at
  // CHECK-NEXT: finds-mistakes.c:[[@LINE-3]]
  // CHECK-NEXT: is 0 bytes into a freed heap block (up to 24 bytes
}

// CHECK: {{^}}ok
int main(int argc, char **argv) {
  (void)argv;
  return run_mistakes((mistake *[]){overruns_large_map, overruns_small_map, underruns_section,
                                    overruns_in_reduction, overruns_atomically, uses_after_unmap,
                                    overruns_allocation, uses_freed_allocation,
                                    frees_allocation_twice, overruns_global, underruns_global,
                                    overruns_constant, overruns_block, underruns_large_block,
                                    overruns_shrunk_block, overruns_allocators_block,
                                    uses_freed_block, frees_block_twice, NULL},
                      argc);
}
