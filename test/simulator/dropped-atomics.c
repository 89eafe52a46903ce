// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An atomic that the chip or the bus would drop gets a report, and no other does.
// REQUIRES: gfx90a, simulator, clang-22
// RUN: %compile -g
// RUN: not %t fine float 2>&1 | FileCheck %s --check-prefix=CHIP
// RUN: not env HSA_XNACK=1 %t malloc float 2>&1 | FileCheck %s --check-prefix=CHIP
// RUN: not %t fine or 2>&1 | FileCheck %s --check-prefix=BUS
// RUN: %t fine add && %t device float && %t device or && %t coarse float && %t coarse or
// RUN: env OMPWAVE_SIM_APU=1 %t fine or
#include "check.h"

#include <stdlib.h>
#include <string.h>

void *llvm_omp_target_alloc_host(size_t size, int device);
void *llvm_omp_target_alloc_shared(size_t size, int device);

// The passes leave an atomic of the device's scope as it is written.
#define UPDATE(name, pointer, value)                                                               \
  __scoped_atomic_fetch_##name(pointer, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)

int main(int argc, char **argv) {
  static double ordinary;
  const char *memory = argv[1], operation = argv[argc - 1][0];
  void *cell = !strcmp(memory, "fine")     ? llvm_omp_target_alloc_host(8, 0)
               : !strcmp(memory, "coarse") ? llvm_omp_target_alloc_shared(8, 0)
               : !strcmp(memory, "device") ? omp_target_alloc(8, 0)
                                           : &ordinary;
#pragma omp target is_device_ptr(cell)
  {
    *(long *)cell = 0;
    // CHIP: dropped atomic: {{.*}}atomic_add_f64 at 0x{{.*}}, in the host's fine-grained memory
    // CHIP: this chip drops floating-point atomics
    // CHIP: dropped-atomics.c:[[#@LINE+2]]
    if (operation == 'f')
      UPDATE(add, (double *)cell, 1.0);
    // BUS: dropped atomic: {{.*}}atomic_or_x2
    // BUS: PCIe carries only
    else if (operation == 'o')
      UPDATE(or, (long *)cell, 1);
    else
      UPDATE(add, (long *)cell, 1);
    EXPECT(*(volatile long *)cell != 0);
  }
  return finish_on_device();
}
