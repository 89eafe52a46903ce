// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A block that a library's kernel allocates can be freed by the program's, and the lines that both
// print come in order.
// RUN: %offload -O2 -DLIBRARY -shared -fPIC %s -o library.so
// RUN: %compile ./library.so && %t | FileCheck %s
// CHECK: the library allocates
// CHECK-NEXT: the program frees 42
// CHECK-NEXT: ok
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

uintptr_t allocate_in_library(void);

#ifdef LIBRARY
uintptr_t allocate_in_library(void) {
  uintptr_t address = 0;
#pragma omp target map(from : address)
  {
    int *block = malloc(sizeof *block);
    *block = 42;
    address = (uintptr_t)block;
    puts("the library allocates");
  }
  return address;
}
#else
#include "check.h"

int main(void) {
  uintptr_t address = allocate_in_library();
#pragma omp target
  {
    printf("the program frees %d\n", *(int *)address);
    free((void *)address);
  }
  return finish_on_device();
}
#endif
