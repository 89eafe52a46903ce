// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Every lane allocates at once, blocks outlive their kernel, and each allocation function does what
// C says.
// RUN: %compile-and-run
// RUN: env LIBOMPTARGET_HEAP_SIZE=16M %t
// RUN: %compile-O0-and-run
// SWEEP: wave
// FULL-SWEEP: arch, clang
#include "check.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#pragma omp begin declare target
char *global_allocate(uint32_t size);
int global_free(void *pointer);
// Keeps the optimiser from removing an allocation, or from assuming that it succeeds.
static void *opaque(void *pointer) {
  void *volatile copy = pointer;
  return copy;
}
static size_t size_of_block(int i) { return i % 50 == 49 ? 70000 + i : (size_t)i % 7 * 30 + 1; }
#pragma omp end declare target
#ifndef __AMDGCN__
#ifndef __NVPTX__
// Only the host's copy of a target region would call these.
char *global_allocate(uint32_t size) { return size ? NULL : ""; }
int global_free(void *pointer) { return pointer != NULL; }
#endif
#endif

enum { BLOCKS = 300 };

static void blocks_outlive_their_kernel(void) {
  uintptr_t blocks[BLOCKS];
#pragma omp target teams distribute parallel for num_teams(3) map(from : blocks)
  for (int i = 0; i < BLOCKS; i++) {
    unsigned char *block = malloc(size_of_block(i));
    block[0] = block[size_of_block(i) - 1] = (unsigned char)i;
    blocks[i] = (uintptr_t)block;
  }
  for (int i = 0; i < BLOCKS; i++) {
    EXPECT_EQ(blocks[i] % 16, 0);
    for (int k = 0; k < BLOCKS; k++)
      EXPECT(k == i || blocks[k] - blocks[i] >= size_of_block(i));
  }
#pragma omp target teams distribute parallel for num_teams(2) map(to : blocks)
  for (int i = BLOCKS - 1; i >= 0; i--) {
    unsigned char *block = (unsigned char *)blocks[i];
    EXPECT_EQ(block[0], i % 256);
    EXPECT_EQ(block[size_of_block(i) - 1], i % 256);
    free(block);
  }
}

static void freed_memory_is_used_again(void) {
#pragma omp target
  for (int round = 0; round < 80; round++) { // 320 MiB in all
    char *block = opaque(malloc(4 << 20));
    EXPECT(block);
    free(block);
  }
}

static void the_other_functions(void) {
#pragma omp target parallel num_threads(5)
  {
    int thread = omp_get_thread_num();
    free(opaque(memset(opaque(malloc(99)), 1, 99)));
    char *block = opaque(calloc(9, 11));
    for (int i = 0; i < 99; i++) {
      EXPECT_EQ(block[i], 0);
      block[i] = (char)(i + thread);
    }
    size_t sizes[] = {100, 5000, 200000, 60};
    for (int step = 0; step < 4; step++) {
      block = opaque(realloc(block, sizes[step]));
      block[sizes[step] - 1] = (char)(sizes[step] - 1 + thread);
      for (int i = 0; i < 60; i++)
        EXPECT_EQ(block[i], i + thread);
    }
    EXPECT(!opaque(realloc(block, SIZE_MAX / 2)));
    EXPECT_EQ(block[0], thread);
    free(block);
    free(opaque(realloc(NULL, 8)));
    free(NULL);

    for (size_t alignment = 1; alignment <= 4096; alignment *= 4) {
      block = opaque(aligned_alloc(alignment, 3 * alignment + thread));
      EXPECT(block && (uintptr_t)block % alignment == 0);
      free(block);
    }
    void *aligned = NULL;
    EXPECT_EQ(posix_memalign(&aligned, 24, 8), EINVAL);
    EXPECT_EQ(posix_memalign(&aligned, 256, SIZE_MAX), ENOMEM);
    EXPECT_EQ(posix_memalign(&aligned, 256, 8), 0);
    EXPECT_EQ((uintptr_t)opaque(aligned) % 256, 0);
    free(aligned);

    EXPECT(!opaque(malloc(SIZE_MAX)));
    EXPECT(!opaque(calloc(SIZE_MAX / 2, 4)));
  }
}

static void global_free_knows_its_pointers(void) {
#pragma omp target
  {
    for (uint32_t size = 48; size < 1 << 20; size *= 64) {
      char *block = global_allocate(size);
      EXPECT(global_free(block + 16) != 0);
      EXPECT_EQ(global_free(block), 0);
      EXPECT(global_free(block) != 0);
    }
    EXPECT(global_free(&check_failure) != 0);
    EXPECT(!global_allocate(UINT32_MAX));
  }
}

int main(void) {
  blocks_outlive_their_kernel();
  freed_memory_is_used_again();
  the_other_functions();
  global_free_knows_its_pointers();
  return finish_on_device();
}
