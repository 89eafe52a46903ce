// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// When a fault hits one of two running kernels, and the driver does not say which, both are named.
//
// RUN: %compile -g && %S/Inputs/exit-status.sh %t | FileCheck %s
// CHECK: ompwave: memory access fault
// CHECK-DAG: ompwave: perhaps in kernel {{.*}} in wait_for_ever
// CHECK-DAG: ompwave: perhaps in kernel {{.*}} in fault_once_started
// CHECK: exit 1
#include <stddef.h>

#pragma omp begin declare target
static int started;
#pragma omp end declare target

static void wait_for_ever(void) {
#pragma omp target
  {
    __atomic_store_n(&started, 1, __ATOMIC_RELAXED);
    while (__atomic_load_n(&started, __ATOMIC_RELAXED))
      ;
  }
}

static void fault_once_started(int *pointer) {
#pragma omp target is_device_ptr(pointer)
  {
    while (!__atomic_load_n(&started, __ATOMIC_RELAXED))
      ;
    pointer[1] = 1;
  }
}

int main(void) {
#pragma omp parallel sections num_threads(2)
  {
    wait_for_ever();
#pragma omp section
    fault_once_started(NULL);
  }
}
