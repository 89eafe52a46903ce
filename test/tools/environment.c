// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The OMP_* variables reach target regions, however they are spelt, and a bad value is named.
//
// RUN: %compile
// RUN: env OMP_NUM_TEAMS=' 3 ' OMP_TEAMS_THREAD_LIMIT=17 OMP_CANCELLATION=True %t | FileCheck %s
// CHECK: device 0, cancellation 1, 3 teams of 17
// CHECK: device 0, cancellation 1, 5 teams of 9
//
// RUN: env OMP_TARGET_OFFLOAD=' Disabled ' %t | FileCheck %s --check-prefix=DISABLED
// DISABLED: host
//
// RUN: %if simulator %{ env OMPWAVE_SIM=%arch,%arch OMP_DEFAULT_DEVICE=1 %t | grep 'device 1' %}
//
// RUN: env LIBOMPTARGET_HEAP_SIZE='1.5 MiB' LIBOMPTARGET_STACK_SIZE=4k LIBOMPTARGET_INFO= \
// RUN:   LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD=0 LIBOMPTARGET_KERNEL_TRACE=Off %t 2>&1 | count 2
//
// RUN: env OMP_NUM_TEAMS=few %t 2>&1 | grep 'Warning.*OMP_NUM_TEAMS'
// RUN: env OMP_TEAMS_THREAD_LIMIT=-3 %t 2>&1 | grep 'Warning.*OMP_TEAMS_THREAD_LIMIT'
// RUN: env OMP_DEFAULT_DEVICE=gpu %t 2>&1 | grep 'Warning.*OMP_DEFAULT_DEVICE'
//
// Without -g a variable is known by its address.
// RUN: env LIBOMPTARGET_INFO=1 %t 2>&1 | grep 'tofrom: 4 bytes at 0x'
//
// RUN: env OMP_TARGET_OFFLOAD=%%s LIBOMPTARGET_HEAP_SIZE=lots LIBOMPTARGET_SHARED_MEMORY_SIZE=8G \
// RUN:   LIBOMPTARGET_INFO=yes LIBOMPTARGET_KERNEL_TRACE=maybe %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BAD
// BAD: ompwave: ignoring OMP_TARGET_OFFLOAD="%s": expected mandatory, disabled or default
// BAD: ompwave: ignoring LIBOMPTARGET_HEAP_SIZE="lots": expected a size in bytes
// BAD: ompwave: ignoring LIBOMPTARGET_SHARED_MEMORY_SIZE="8G": expected at most 4294967295 bytes
// BAD: ompwave: ignoring LIBOMPTARGET_INFO="yes": expected a 32-bit mask
// BAD: ompwave: ignoring LIBOMPTARGET_KERNEL_TRACE="maybe": expected true or false
// BAD: device 0
#include <omp.h>
#include <stdio.h>

static void show_teams(void) {
  int device = 0, cancellation = 0, teams = 0, threads = 0;
#pragma omp target teams map(tofrom : device, cancellation, teams, threads)
#pragma omp parallel
  if (omp_get_team_num() == 0 && omp_get_thread_num() == 0) {
    device = omp_is_initial_device() ? -1 : omp_get_device_num();
    cancellation = omp_get_cancellation();
    teams = omp_get_num_teams();
    threads = omp_get_num_threads();
  }
  if (device < 0)
    puts("host");
  else
    printf("device %d, cancellation %d, %d teams of %d\n", device, cancellation, teams, threads);
}

int main(void) {
  show_teams();
  omp_set_num_teams(5);
  omp_set_teams_thread_limit(9);
  show_teams();
}
