// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// omp_target_disassociate_ptr fails while a region uses the mapping, and works after it.
//
// RUN: %compile && %t 2>&1 | FileCheck %s
// CHECK: is in use by a target region that is still running
// CHECK-NEXT: ok
#include "check.h"

#include <sched.h>

void *llvm_omp_target_alloc_host(size_t size, int device);

int main(void) {
  static int values[4];
  int *stage = llvm_omp_target_alloc_host(sizeof *stage, 0);
  *stage = 0;
  omp_target_associate_ptr(values, omp_target_alloc(sizeof values, 0), sizeof values, 0, 0);
#pragma omp target nowait map(alloc : values) is_device_ptr(stage)
  {
    __atomic_store_n(stage, 1, __ATOMIC_RELAXED);
    while (__atomic_load_n(stage, __ATOMIC_RELAXED) != 2)
      values[0]++;
  }
  while (__atomic_load_n(stage, __ATOMIC_RELAXED) != 1)
    sched_yield();
  EXPECT(omp_target_disassociate_ptr(values, 0) != 0);
  __atomic_store_n(stage, 2, __ATOMIC_RELAXED);
#pragma omp taskwait
  EXPECT_EQ(omp_target_disassociate_ptr(values, 0), 0);
  EXPECT(!omp_target_is_present(values, 0));
  return finish_on_device();
}
