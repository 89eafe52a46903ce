// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Small maps share a block, yet the simulator still sees an access one element past the end of one,
// and a use after its region, wherever the block is.
//
// REQUIRES: simulator
// ROCr does not pass on which parts of a block are in use.
// UNSUPPORTED: rocr
// RUN: %compile -g
// RUN: for place in device host; do \
// RUN:   not env OMPWAVE_SMALL_MAPS=$place %t past 2>&1 | FileCheck %s --check-prefixes=CHECK,PAST && \
// RUN:   not env OMPWAVE_SMALL_MAPS=$place %t stale 2>&1 | FileCheck %s --check-prefixes=CHECK,STALE \
// RUN:   || exit; done
// CHECK: ompwave: memory access fault in the page at
#include <string.h>

int main(int count, char **arguments) {
  int a[64] = {0}, b[64] = {0}, *kept = NULL;
  int index = strcmp(arguments[count - 1], "past") == 0 ? 64 : 63;
  // PAST: in kernel __omp_offloading_{{.*}}, the target construct at {{.*}}packed-maps.c:[[#@LINE+2]] in main
  // PAST: nearest mapped variable is a (256 bytes at
#pragma omp target map(a, b, kept)
  {
    a[index] = b[0];
    kept = a;
  }
  // STALE: the target construct at {{.*}}packed-maps.c:[[#@LINE+1]] in main
#pragma omp target map(b) is_device_ptr(kept)
  b[0] = *kept;
  return 0;
}
