// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// On any device, a fault or a trap ends the program with the kernel and the line of its construct,
// and what was printed before is not lost.
//
// RUN: %offload -O2 %s -o plain
// RUN: %compile -g
// RUN: for case in null trap nowait; do %S/Inputs/exit-status.sh %t $case | \
// RUN:   FileCheck %s --check-prefixes=ALL,${case^^} --implicit-check-not=survived || exit; done
// RUN: %S/Inputs/exit-status.sh ./plain trap | FileCheck %s --check-prefix=NO-DEBUG
// SWEEP: clang
#include <stdio.h>
#include <string.h>

// ALL: from the host

static void write_through(int *pointer) {
// NULL-NEXT: from the device
// NULL: ompwave: memory access fault {{.*}}on device 0
// NULL-NEXT: in kernel __omp_offloading_{{.*}}any-device.c:[[#@LINE+1]] in write_through
#pragma omp target is_device_ptr(pointer)
  {
    printf("from the device\n");
    pointer[1] = 1;
  }
}

static void trap(void) {
// TRAP: ompwave: trap {{.*}}on device 0
// TRAP-NEXT: ompwave: in kernel __omp_offloading_{{.*}} at {{.*}}any-device.c:[[#@LINE+2]] in trap
// NO-DEBUG: ompwave: in kernel __omp_offloading_{{.*}} at line [[#@LINE+1]] in trap
#pragma omp target teams num_teams(2)
  __builtin_trap();
}

// The host is not waiting for this kernel when it faults. NVIDIA's driver cannot tell it from
// those around it.
static void in_a_chain(int *pointer) {
  int count = 0;
#pragma omp target data map(count)
  {
#pragma omp target nowait depend(inout : count) map(count)
    count++;
// NOWAIT: ompwave: memory access fault
// NOWAIT: in kernel __omp_offloading_{{.*}} at {{.*}}any-device.c:[[#@LINE+1]] in in_a_chain
#pragma omp target nowait depend(inout : count) map(count) is_device_ptr(pointer)
    pointer[count] = 1;
#pragma omp target nowait depend(inout : count) map(count)
    count++;
#pragma omp taskwait
  }
}

int main(int argc, char **argv) {
  const char *name = argv[argc - 1];
  printf("from the host\n");
  if (strcmp(name, "null") == 0)
    write_through(NULL);
  else if (strcmp(name, "trap") == 0)
    trap();
  else
    in_a_chain(NULL);
  printf("survived\n");
}

// ALL: exit 1
