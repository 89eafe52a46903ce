// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Waves start with the right ids, packet, scratch and LDS on every chip, at either wave size and
// with each code object version; all else holds junk.
//
// RUN: %cc %s -o %t -L%simdir -lhsa-runtime64 -Wl,-rpath,%simdir
// RUN: try() { \
// RUN:   %bare-clang @%S/Inputs/device.rsp %s -o kernels.co -mcpu=$1 "${@:2}" && \
// RUN:   OMPWAVE_SIM=${chip:-$1} %t; }
// RUN: for id in 900 906 908 90a 90c 942 1030 1031 1100 1101 1102 1150 1151 1200 1201; do \
// RUN:   try gfx$id || exit; done
// RUN: %if clang-22 %{ try gfx950 %}
// RUN: for id in 1030 1100 1201; do try gfx$id -mwavefrontsize64 || exit; done
// RUN: for id in 90a 942 1030 1100 1201; do try gfx$id -O0 || exit; done
// RUN: try gfx90a -mcode-object-version=4 && try gfx90a -mcode-object-version=5
// RUN: try gfx942 -mllvm -amdgpu-kernarg-preload-count=2
// RUN: %if clang-22 %{ chip=gfx1102 try gfx11-generic %}
//
// RUN: chip=gfx906 try gfx90a 2>&1 | FileCheck %s --check-prefix=CHIP || [ ${PIPESTATUS[1]} = 0 ]
// CHIP: simulator: cannot load a code object for gfx90a on gfx906:sramecc+:xnack-
// RUN: chip=gfx90a try gfx90a:xnack+ 2>&1 | FileCheck %s --check-prefix=XNACK || \
// RUN:   [ ${PIPESTATUS[1]} = 0 ]
// XNACK: simulator: cannot load a code object on gfx90a:sramecc+:xnack-: it needs another xnack
// RUN: truncate -s 1000 kernels.co && OMPWAVE_SIM=gfx90a:xnack+ not %t 2>&1 | \
// RUN:   FileCheck %s --check-prefix=CUT
// CUT: simulator: cannot load a code object: a segment lies outside the file
#include "Inputs/client.h"

// The grid is no multiple of the workgroup, in any dimension.
enum { GRID_X = 23, GRID_Y = 9, GRID_Z = 5, GROUP_X = 10, GROUP_Y = 4, GROUP_Z = 3 };
enum { THREADS = 200, DEPTH = 9 };

#ifdef __AMDGCN__

KERNEL visit_grid(int *visits) {
  const CONSTANT uint32_t *packet = __builtin_amdgcn_dispatch_ptr();
  uint32_t x = __builtin_amdgcn_workgroup_id_x() * GROUP_X + __builtin_amdgcn_workitem_id_x();
  uint32_t y = __builtin_amdgcn_workgroup_id_y() * GROUP_Y + __builtin_amdgcn_workitem_id_y();
  uint32_t z = __builtin_amdgcn_workgroup_id_z() * GROUP_Z + __builtin_amdgcn_workitem_id_z();
  __atomic_fetch_add(&visits[(z * packet[4] + y) * packet[3] + x], 1, __ATOMIC_RELAXED);
}

// Its pointer is flat, and may lead to scratch, LDS or global memory.
__attribute__((noinline)) static void add_to(int *place, int amount) { *place += amount; }

EXPORTED int base = 1000;
EXPORTED int zeroed[100];
EXPORTED int *volatile relocated = &base;
EXPORTED void (*volatile relocated_function)(int *, int) = add_to;

KERNEL use_each_memory(int *result) {
  static int LDS exchange[THREADS];
  int stack[DEPTH];
  for (int i = 0; i < DEPTH; i++)
    stack[i] = (int)THREAD;
  exchange[THREAD] = *relocated + zeroed[THREAD % 100];
  add_to(&stack[THREAD % DEPTH], 1);
  add_to((int *)&exchange[THREAD], stack[THREAD % DEPTH]);
  barrier();
  relocated_function(&result[TEAM * THREADS + THREAD], exchange[THREADS - 1 - THREAD]);
}

KERNEL read_fresh(int *result, const int *memory) {
  static volatile int LDS lds[THREADS];
  volatile int stack[DEPTH];
  int in_register;
  __asm__ volatile("v_mov_b32 %0, v20" : "=v"(in_register) : : "v20");
  result[THREAD] = !lds[THREAD] + !stack[THREAD % DEPTH] + !in_register + !memory[THREAD];
  lds[THREAD] = stack[THREAD % DEPTH] = 0;
}

#else

enum { STACK_BYTES = 1024, TEAMS = 3 };

static void run_with_stack(hsa_kernel_dispatch_packet_t packet) {
  packet.private_segment_size += STACK_BYTES;
  run_packet(packet);
}

int main(void) {
  start_client();
  int *visits = shared_memory(sizeof(int) * GRID_X * GRID_Y * GRID_Z);
  hsa_kernel_dispatch_packet_t packet = kernel_packet("visit_grid", 1, GROUP_X, visits, NULL);
  packet.workgroup_size_y = GROUP_Y;
  packet.workgroup_size_z = GROUP_Z;
  packet.grid_size_x = GRID_X;
  packet.grid_size_y = GRID_Y;
  packet.grid_size_z = GRID_Z;
  run_packet(packet);
  for (int i = 0; i < GRID_X * GRID_Y * GRID_Z; i++)
    EXPECT_EQ(visits[i], 1);

  int *base;
  symbol_info("base", HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS, &base);
  EXPECT_EQ(read_device_int(base), 1000);
  int *result = shared_memory(sizeof(int) * TEAMS * THREADS);
  run_with_stack(kernel_packet("use_each_memory", TEAMS, THREADS, result, NULL));
  for (int i = 0; i < TEAMS * THREADS; i++)
    EXPECT_EQ(result[i], 1000 + THREADS - i % THREADS);

  for (int round = 0; round < 2; round++) {
    run("read_fresh", 1, THREADS, result, device_memory(round ? 1 << 30 : sizeof(int) * THREADS));
    for (int i = 0; i < THREADS; i++)
      EXPECT_EQ(result[i], 0);
  }
  return finish();
}

#endif
