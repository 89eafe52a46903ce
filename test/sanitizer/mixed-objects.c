// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Sanitized and ordinary code share a link, a global and the heap, which an ordinary library makes.
// Only the sanitized code is checked, and without -g the report still names the function.
// REQUIRES: passes
// UNSUPPORTED: sanitizer
// RUN: %if gpu %{ export ASAN_OPTIONS=detect_leaks=0 %}
// DEFINE: %{flags} = -fsanitize=address -fgpu-sanitize -Wno-option-ignored
// RUN: %offload -O2 -DLIBRARY -shared -fPIC %s -o library.so
// RUN: %offload -O2 -DORDINARY -c %s -o ordinary.o
// RUN: %offload -O2 %{flags} -c %s -o sanitized.o
// RUN: %offload -O2 %{flags} ordinary.o sanitized.o ./library.so -o %t
// RUN: %t && %t each 2>&1 | FileCheck %s
// RUN: env ASAN_OPTIONS=help=1:detect_leaks=0 %t 2>&1 | FileCheck %s --check-prefix=OPTIONS
// FULL-SWEEP: clang
// CHECK: AddressSanitizer: global-buffer-overflow: read of 4 bytes
// CHECK-NEXT: in checked_read; compile with -g for the line
// CHECK-NEXT: is 0 bytes past the end of the global variable table (16 bytes
// CHECK: AddressSanitizer: heap-buffer-overflow: read of 4 bytes
// CHECK: is 0 bytes past the end of a heap block (8 bytes
// CHECK: {{^}}ok
// NVIDIA's driver needs this.
// OPTIONS: protect_shadow_gap
// OPTIONS-NEXT: Current Value: false
#include <stdlib.h>

#pragma omp begin declare target
extern int table[4];
int ordinary_read(int index);
#pragma omp end declare target
int *allocate_in_library(void);

#ifdef LIBRARY
int *allocate_in_library(void) {
  int *block = NULL;
#pragma omp target map(from : block)
  block = calloc(2, sizeof *block);
  return block;
}
#elif defined(ORDINARY)
#pragma omp begin declare target
int ordinary_read(int index) { return table[index]; }
#pragma omp end declare target
#else
#include "Inputs/mistakes.h"

#pragma omp begin declare target
int table[4] = {1, 2, 3, 4};
static int checked_read(const int *address) { return *address; }
#pragma omp end declare target

static void overruns_global(int slip) {
#pragma omp target
  {
    EXPECT_EQ(ordinary_read(3 + slip), slip ? 0 : 4);
    EXPECT_EQ(checked_read(&table[3 + slip]), 4);
  }
}

static void overruns_librarys_block(int slip) {
  int *block = allocate_in_library();
#pragma omp target is_device_ptr(block)
  {
    EXPECT_EQ(block[1 + slip], 0);
    free(block);
  }
}

int main(int argc, char **argv) {
  (void)argv;
  return run_mistakes((mistake *[]){overruns_global, overruns_librarys_block, NULL}, argc);
}
#endif
