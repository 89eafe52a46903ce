// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A library that has no image for the device runs on the host while the program keeps the device,
// unless the library's region needs data that is on the device.
//
// REQUIRES: simulator, gfx90a, has-gfx1100
// RUN: %clangxx --offload-arch=gfx1100 -O1 -shared -fPIC %S/Inputs/library.cpp -DNAME=other -DSTART=1 -o libother.so
// RUN: %compile -L. -lother -Wl,-rpath,.
// RUN: not env -u OMP_TARGET_OFFLOAD %t 2>&1 | FileCheck %s
//
// CHECK: ompwave: ./libother.so was built for gfx1100, but device 0 is gfx90a{{.*}}; running on the host instead
// CHECK-NEXT: ok
// CHECK-NEXT: ./libother.so {{.*}}; the region cannot run on the host instead, since it uses 8 bytes at {{.*}} on device 0
#include "check.h"

void other(int *values, int count);

int main(void) {
  int values[2] = {1, 2};
  other(values, 2);
  EXPECT(values[0] == 2 && values[1] == 4);
  finish_on_device();
#pragma omp target data map(values)
  other(values, 2);
  return 0;
}
