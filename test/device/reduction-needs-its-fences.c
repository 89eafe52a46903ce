// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The simulator's stale-cache mode catches a reduction across teams that lacks a fence. The program
// is linked with a copy of the device library from whose entry point one kind of fence is removed.
// REQUIRES: (gfx90a || gfx942) && clang-22
// RUN: llvm-dis %device-lib/libomptarget-amdgpu-%arch.bc -o library.ll
// RUN: without() { \
// RUN:   sed "/^\^/d; /^define.*@\(__kmpc_nvptx_teams_reduce\|__ompwave_reduce_in_grid\)/,/^}/{/fence syncscope(.agent.) $1/d}" library.ll | \
// RUN:     llvm-as -o copy.bc && \
// RUN:   %clang-bin/llvm-offload-binary -o copy.image \
// RUN:     --image=file=copy.bc,triple=amdgcn-amd-amdhsa,arch=%arch,kind=openmp && \
// RUN:   %bare-clang -c -x c /dev/null -Xclang -fembed-offload-object=copy.image -o copy.o && \
// RUN:   %compile copy.o -Xoffload-linker --allow-multiple-definition; }
// RUN: export OMPWAVE_SIM_STALE_CACHE=1
// RUN: without nothing && %t
// RUN: without acquire && not %t
//
// On gfx90a the wait for the count's old value lands the record too. gfx942 must also write it
// back.
// RUN: %if gfx942 %{ without release && not %t %}
// SWEEP: arch
#include "check.h"

enum { N = 10000 };

int main(void) {
  for (long scale = 1; scale <= 3; scale++) {
    long sum = 0;
#pragma omp target teams distribute parallel for num_teams(40) reduction(+ : sum)
    for (int i = 0; i < N; i++)
      sum += scale * i;
    EXPECT_EQ(sum, scale * N * (N - 1) / 2);
  }
  return finish_on_device();
}
