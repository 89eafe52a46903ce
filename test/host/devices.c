// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Several devices of different kinds: each gets its own image and its own mappings, copies go
// between them, and only those that the program uses start.
//
// REQUIRES: simulator, gfx90a, has-gfx1100
// RUN: %clang --offload-arch=gfx90a:xnack+,gfx90a:xnack-,gfx1100 -O2 %s -o %t
// RUN: env OMPWAVE_SIM=gfx90a,gfx1100,gfx1030,gfx90a %t 2>&1 | FileCheck %s
// RUN: env OMPWAVE_SIM=gfx90a,gfx1100,gfx1030,gfx90a HSA_XNACK=1 %t 2>&1 | FileCheck %s
// RUN: env OMPWAVE_SIM=gfx1030,gfx1100,gfx90a,gfx90a,gfx1030 ROCR_VISIBLE_DEVICES=2,1,0,3 %t
// RUN: env OMPWAVE_SIM=gfx90a,gfx1100,gfx90a,gfx90a LIBOMPTARGET_PROFILE=profile.json %t
// RUN: FileCheck %s --check-prefix=STARTED < profile.json --implicit-check-not='"device 2:'
//
// CHECK-NOT: ompwave
// CHECK: ok
// STARTED: "device 3:
#include "check.h"

#ifdef __AMDGCN__
#define WAVE_SIZE (int)__builtin_amdgcn_wavefrontsize()
#else
#define WAVE_SIZE 1
#endif

enum { N = 5000 };
int tag;
#pragma omp declare target(tag)

static int wave_size(int device) {
  int lanes = 0;
  tag = 100 + device;
#pragma omp target update to(tag) device(device)
#pragma omp target device(device) map(from : lanes)
  lanes = omp_get_device_num() == device && omp_get_num_devices() == 4 ? WAVE_SIZE : 0;
  return lanes;
}

int main(void) {
  const int used[] = {0, 1, 3}, host = omp_get_initial_device();
  EXPECT_EQ(host, 4);
  EXPECT(wave_size(0) == 64 && wave_size(1) == 32 && wave_size(3) == 64);

  static int values[N];
  int *previous = values, previous_device = host;
  for (int k = 0; k < 3; k++) {
    int *block = omp_target_alloc(sizeof values, used[k]);
    EXPECT_EQ(omp_target_memcpy(block, previous, sizeof values, 0, 0, used[k], previous_device), 0);
#pragma omp target device(used[k]) is_device_ptr(block)
    block[N - 1] += tag;
    if (previous != values)
      omp_target_free(previous, previous_device);
    previous = block;
    previous_device = used[k];
  }
  EXPECT_EQ(omp_target_memcpy(values, previous, sizeof values, 0, 0, host, previous_device), 0);
  EXPECT_EQ(values[N - 1], 304);

#pragma omp target data map(values) device(1)
  EXPECT(omp_target_is_present(values, 1) && !omp_target_is_present(values, 0));
  int on_host = 0;
#pragma omp target device(host) map(from : on_host)
  on_host = omp_is_initial_device();
  EXPECT(on_host);
  return finish_on_device();
}
