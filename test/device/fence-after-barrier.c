// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// From gfx10 on, a wave drops its first-level cache after each barrier of a parallel region.
// REQUIRES: has-gfx1100, clang-22
// RUN: %clang --offload-arch=gfx1100 -O2 %s -o %t
// RUN: llvm-objcopy -O binary -j .llvm.offloading %t images
// RUN: %clang-bin/llvm-offload-binary images --image=file=image,arch=gfx1100
// RUN: llvm-objdump -d image | FileCheck %s
// CHECK: global_store
// CHECK: s_barrier
// CHECK-NOT: global_load
// CHECK: buffer_gl0_inv
// CHECK: global_load
#include <omp.h>

int main(void) {
  int sent[256], received[256];
#pragma omp target parallel map(alloc : sent) map(from : received)
  {
    sent[omp_get_thread_num()] = 1;
#pragma omp barrier
    received[omp_get_thread_num()] = sent[255 - omp_get_thread_num()];
  }
  return received[0] != 1;
}
