// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A deadlock is reported with where each wave waits. Long work that writes nothing is none.
//
// RUN: %cc %s -o %t -L%simdir -lhsa-runtime64 -Wl,-rpath,%simdir
// RUN: %bare-clang @%S/Inputs/device.rsp %s -o kernels.co -mcpu=%arch
// RUN: export OMPWAVE_SIM_CUS=2
// RUN: not %t miss_barrier 2>&1 | FileCheck %s --check-prefix=BARRIER
// RUN: not %t share_lock 2>&1 | FileCheck %s --check-prefix=LOCK
// RUN: not %t poll_together 2>&1 | FileCheck %s --check-prefix=FULL
// RUN: %t count_in_lds
// RUN: %t watch_clock
// RUN: %if full %{ not %t miss_barrier busy-host 2>&1 | FileCheck %s --check-prefix=BUSY %}
// RUN: %bare-clang @%S/Inputs/device.rsp %s -o kernels.co -mcpu=%arch -O0
// RUN: env OMPWAVE_SIM_SEED=5 not %t miss_barrier 2>&1 | FileCheck %s --check-prefix=BARRIER
#include "Inputs/client.h"

enum { TEAMS = 100, THREADS = 256 };

#ifdef __AMDGCN__

// BARRIER:      simulator: deadlock: every wave waits, and so does the host
// BARRIER-NEXT: simulator: in kernel miss_barrier, team 0, thread 0 (wave 0, {{.*}}) waits at a
// BARRIER-SAME: barrier, as do {{[0-9]}} more waves
// BARRIER:      simulator: from {{.*}}deadlock.c:[[#@LINE+9]]:{{.*}} in miss_barrier
// BARRIER-NEXT: simulator: in kernel miss_barrier, team 0, thread 200 (wave {{.}}, 1 {{.*}}) spins
// BARRIER-NEXT: simulator: at {{.*}}deadlock.c:[[#@LINE+5]]:
// BARRIER-NEXT: queue error: HSA_STATUS_ERROR:
// BUSY:         simulator: deadlock: every wave waits, and the host has not released them
KERNEL miss_barrier(int *flag) {
  if (THREAD == 200)
    for (bool set = false; !set; set = PEEK(flag))
      continue;
  barrier();
  POKE(flag, 1);
}

// The lane that has the lock cannot go on while the others of its wave spin.
// LOCK:      simulator: deadlock:
// LOCK-NEXT: simulator: in kernel share_lock, team 0, thread 1 (wave 0, {{63 of 64|31 of 32}} lanes
KERNEL share_lock(int *lock) {
  while (__atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE))
    __builtin_amdgcn_s_sleep(1);
  __builtin_amdgcn_wave_barrier();
  __atomic_store_n(lock, 0, __ATOMIC_RELEASE);
}

// FULL: simulator: deadlock:
// FULL: {{[0-9]+}} of the 100 teams of kernel poll_together cannot start: the GPU is full
KERNEL poll_together(int *arrived) {
  static int LDS seen;
  if (THREAD == 0)
    __atomic_fetch_add(arrived, 1, __ATOMIC_RELAXED);
  do {
    barrier();
    if (THREAD == 0)
      seen = PEEK(arrived);
    barrier();
  } while (seen < TEAMS);
}

// Its registers repeat, and only LDS shows its progress.
KERNEL count_in_lds(void) {
  static int LDS count;
  count = 0;
  while (PEEK(&count) >> 20 == 0)
    __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
}

KERNEL watch_clock(void) {
  const uint64_t ticks = 130000000;
  for (uint64_t end = __builtin_readsteadycounter() + ticks; __builtin_readsteadycounter() < end;)
    __builtin_amdgcn_s_sleep(1);
}

#else

int main(int argc, char **argv) {
  start_client();
  const char *kernel = argv[1];
  bool one_thread = !strcmp(kernel, "count_in_lds") || !strcmp(kernel, "watch_clock");
  hsa_kernel_dispatch_packet_t packet =
      kernel_packet(kernel, strcmp(kernel, "poll_together") ? 1 : TEAMS, one_thread ? 1 : THREADS,
                    device_zeros(sizeof(int)), NULL);
  hsa_signal_t done = start_packet(client.queue, packet);
  while (argc > 2 && hsa_signal_load_relaxed(done))
    usleep(100000);
  wait_for(done);
  return finish();
}

#endif
