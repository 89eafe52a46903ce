// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A wrong map clause ends the program with the variable, the sizes and the source line.
//
// RUN: %compile -g -fopenmp-version=51
// RUN: not %t extends 2>&1 | FileCheck %s --check-prefixes=CHECK,EXTENDS
// RUN: not %t present 2>&1 | FileCheck %s --check-prefixes=CHECK,PRESENT
// RUN: not %t update 2>&1 | FileCheck %s --check-prefixes=CHECK,UPDATE
// RUN: not %t negative 2>&1 | FileCheck %s --check-prefixes=CHECK,NEGATIVE
// RUN: not %t memory 2>&1 | FileCheck %s --check-prefixes=CHECK,MEMORY
// RUN: not env -u OMP_TARGET_OFFLOAD %t device 2>&1 | FileCheck %s --check-prefixes=CHECK,DEVICE
// RUN: %t exit 2>&1 | FileCheck %s --check-prefix=EXIT
// RUN: not env OMP_DEFAULT_DEVICE=17 %t none 2>&1 | FileCheck %s --check-prefix=DEFAULT
// RUN: %compile -fopenmp-version=51 && not %t extends 2>&1 | FileCheck %s --check-prefix=NAMELESS
// TIDY: -fopenmp-version=51
#include <stdio.h>
#include <string.h>

int a[100], b[4];

int main(int count, char **arguments) {
  const char *mistake = arguments[count - 1];
  int *p = a;
  long length = 1L << 48;
  // CHECK: printed before
  puts("printed before");
  // DEFAULT: bad default device (OMP_DEFAULT_DEVICE or omp_set_default_device): there is no device 17
#pragma omp target enter data map(to : a[0 : 10])

  if (strcmp(mistake, "extends") == 0) {
    // NAMELESS: ompwave: the map of 80 bytes at {{.*}} extends 40 bytes at {{.*}}; build with -g
    // EXTENDS: bad-maps.c:[[#@LINE+2]]: the map of a[5:20] (80 bytes at 0x{{.*}}) extends a[0:10]
    // EXTENDS-SAME: (40 bytes at 0x{{.*}}), which is already mapped on device 0{{$}}
#pragma omp target map(a[5 : 20])
    a[5] = 1;
  } else if (strcmp(mistake, "present") == 0) {
    // PRESENT: bad-maps.c:[[#@LINE+1]]: b (16 bytes at {{.*}}) must be present on device 0, but is
#pragma omp target map(present, to : b)
    b[0] = 1;
  } else if (strcmp(mistake, "update") == 0) {
    // UPDATE: bad-maps.c:[[#@LINE+1]]: b[1:2] (8 bytes at {{.*}}) must be present
#pragma omp target update from(present : b[1 : 2])
  } else if (strcmp(mistake, "negative") == 0) {
    // NEGATIVE: bad-maps.c:[[#@LINE+1]]: cannot map p[50:-count] {{.*}} has a negative length
#pragma omp target enter data map(to : p[50 : -count])
  } else if (strcmp(mistake, "memory") == 0) {
    // MEMORY: bad-maps.c:[[#@LINE+2]]: cannot map p[50:length] (1125899906842624 bytes at {{.*}}):
    // MEMORY-SAME: no memory left for {{.*}} bytes on device 0, which has {{[0-9]+}} MiB
#pragma omp target enter data map(alloc : p[50 : length])
  } else if (strcmp(mistake, "device") == 0) {
    // DEVICE: bad-maps.c:[[#@LINE+1]]: there is no device 40: there {{.*}}, numbered from 0, and
#pragma omp target device(40)
    b[0] = 1;
  } else if (strcmp(mistake, "exit") == 0) {
    // EXIT: bad-maps.c:[[#@LINE+1]]: nothing is unmapped or copied back: the map of a[0:11]
#pragma omp target exit data map(from : a[0 : 11])
  }
  return 0;
}
