// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A kernel that can never end is stopped, with the line at which each wave waits.
//
// REQUIRES: simulator
// RUN: %compile -g && %S/Inputs/exit-status.sh %t | FileCheck %s
#include <omp.h>

int main(void) {
  int ready = 0;
#pragma omp target parallel num_threads(128) map(ready)
  {
    if (omp_get_thread_num() == 64)
      while (!__atomic_load_n(&ready, __ATOMIC_ACQUIRE))
        ;
#pragma omp barrier
    __atomic_store_n(&ready, 1, __ATOMIC_RELEASE);
  }
}

// CHECK: simulator: deadlock: every wave waits
// CHECK: team 0, thread 0 {{.*}} waits at a barrier
// CHECK: deadlock.c:15:
// CHECK: team 0, thread 64 {{.*}} spins
// CHECK: deadlock.c:13:
// CHECK: ompwave: hang
// CHECK-NEXT: deadlock.c:10 in main
// CHECK: exit 1
