// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Counts are exact and repeat. A seed shuffles the order of waves, the same way each time.
//
// RUN: %cc %s -o %t -L%simdir -lhsa-runtime64 -Wl,-rpath,%simdir
// RUN: %bare-clang @%S/Inputs/device.rsp %s -o kernels.co -mcpu=gfx90a
// RUN: export OMPWAVE_SIM=gfx90a
// RUN: env OMPWAVE_SIM_COUNTS=first %t > plain && env OMPWAVE_SIM_COUNTS=second %t | diff - plain
// RUN: diff first second
// RUN: env OMPWAVE_SIM_COUNTS=first %t && FileCheck %s < first
// CHECK:      {"kernel": "known", "instructions": 30, "barriers": 12, "atomics": 0,
// CHECK-SAME: "lds_bytes": 96, "vgprs": 24, "scratch_bytes": 40}{{$}}
// CHECK-NEXT: {"kernel": "take_tickets", {{.*}} "barriers": 0, "atomics": 24,
// CHECK-NEXT: {"kernel": "known",
//
// RUN: env OMPWAVE_SIM_SEED=1 %t > one && env OMPWAVE_SIM_SEED=1 %t | diff - one
// RUN: env OMPWAVE_SIM_SEED=2 %t | not diff -q - one
// RUN: not diff -q plain one
#include "Inputs/client.h"

enum { TEAMS = 6, WAVES_PER_TEAM = 4, WAVES = TEAMS * WAVES_PER_TEAM };

#ifdef __AMDGCN__

// Five instructions, with s_endpgm.
KERNEL known(void) {
  __asm__ volatile("s_nop 0\ns_barrier\nv_mov_b32 v17, 0\ns_barrier" : : : "v17");
}

KERNEL take_tickets(int *next, int *order) {
  if (THREAD % 64 == 0)
    order[__atomic_fetch_add(next, 1, __ATOMIC_RELAXED)] = TEAM * WAVES_PER_TEAM + THREAD / 64;
}

#else

int main(void) {
  start_client();
  hsa_kernel_dispatch_packet_t packet = kernel_packet("known", 3, 65, NULL, NULL);
  packet.group_segment_size = 96;
  packet.private_segment_size = 40;
  run_packet(packet);
  int *order = shared_memory(WAVES * sizeof *order);
  run("take_tickets", TEAMS, 64 * WAVES_PER_TEAM, device_zeros(sizeof(int)), order);
  for (int i = 0; i < WAVES; i++)
    printf("%d\n", order[i]);
  return 0;
}

#endif
