// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Without a device, or without an image for it, a program says so once and gives the right answer
// on the host, or stops if offloading is mandatory.
//
// REQUIRES: simulator, gfx90a
// RUN: %compile
// RUN: env -u OMP_TARGET_OFFLOAD OMPWAVE_SIM=gfx1100 %t 2>&1 | FileCheck %s --check-prefixes=IMAGE,HOST
// RUN: not env OMPWAVE_SIM=gfx1100 %t 2>&1 | FileCheck %s --check-prefixes=IMAGE,STOP
// RUN: env -u OMP_TARGET_OFFLOAD OMPWAVE_SIM=gfx1100,gfx90a OMP_DEFAULT_DEVICE=0 %t 2>&1 | FileCheck %s --check-prefix=OTHER
// RUN: env OMPWAVE_SIM=gfx1100,gfx90a %t 2>&1 | FileCheck %s --check-prefix=RUNS
// RUN: export ROCR_VISIBLE_DEVICES= CUDA_VISIBLE_DEVICES=
// RUN: env -u OMP_TARGET_OFFLOAD -u OMPWAVE_SIM %t 2>&1 | FileCheck %s --check-prefixes=NONE,HOST
// RUN: not env -u OMPWAVE_SIM %t 2>&1 | FileCheck %s --check-prefixes=NONE,STOP
// RUN: env OMP_TARGET_OFFLOAD=disabled %t 2>&1 | FileCheck %s --check-prefix=QUIET
//
// IMAGE: ompwave: {{.*}} was built for gfx90a, but device 0 is gfx1100: rebuild it with --offload-arch=gfx1100
// NONE: ompwave: the program was built for gfx90a, but no device was found ({{.+}}): {{.*}} OMPWAVE_SIM=gfx90a
// HOST-SAME: ; running on the host instead
// HOST-NEXT: 4 on the host
// STOP-SAME: ; stopping, since OMP_TARGET_OFFLOAD is mandatory
// STOP-NOT: on the
// OTHER: device 0 is gfx1100: rebuild it with --offload-arch=gfx1100, or set OMP_DEFAULT_DEVICE=1
// RUNS-NOT: ompwave
// RUNS: 4 on the device
// QUIET-NOT: ompwave
// QUIET: 4 on the host
#include <omp.h>
#include <stdio.h>

int main(void) {
  int x = 1, on_host = 0, device = omp_get_default_device();
  int *block = omp_target_alloc(sizeof x, device);
  omp_target_memcpy(block, &x, sizeof x, 0, 0, device, omp_get_initial_device());
#pragma omp target data map(x)
  for (int i = 0; i < 3; i++) {
#pragma omp target map(x) map(from : on_host) is_device_ptr(block)
    {
      x += *block;
      on_host = omp_is_initial_device();
    }
  }
  omp_target_free(block, device);
  printf("%d on the %s\n", x, on_host ? "host" : "device");
  return 0;
}
