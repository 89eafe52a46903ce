// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A library that does not name libomptarget as a dependency runs its constructors before
// libomptarget's. A fault there is reported, and an exit keeps its status.
//
// REQUIRES: toolchain
// RUN: %offload -O2 -fPIC -r -DLIBRARY %s -o early.o && %cc -shared early.o -o libearly.so
// RUN: %compile -L. -Wl,--no-as-needed,-rpath,$PWD -learly
// RUN: %S/../faults/Inputs/exit-status.sh env FAULT=1 %t | FileCheck %s --check-prefix=FAULT
// RUN: %S/../faults/Inputs/exit-status.sh %t | FileCheck %s --check-prefix=EXIT
// FAULT: ompwave: memory access fault
// FAULT: exit 1{{$}}
// EXIT: exit 3
#ifdef LIBRARY
#include <omp.h>
#include <stdlib.h>

__attribute__((constructor)) static void run_early(void) {
  int *pointer = getenv("FAULT") ? (int *)8 : NULL, status = 0;
#pragma omp target is_device_ptr(pointer) map(status)
  status = pointer ? *pointer : 3 + omp_is_initial_device();
  exit(status);
}
#else
int main(void) {
#pragma omp target
  {
  }
  return 0;
}
#endif
