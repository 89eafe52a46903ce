// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The simulator says what a bad access was, with its line, team and thread. The runtime adds the
// construct and the nearest mapped variable, as it does on hardware.
//
// REQUIRES: simulator
// RUN: %compile -g
// Under ROCr, as on hardware, only pages are known, and ROCr keeps blocks of them mapped.
// RUN: for case in %if !rocr %{ past small freed %} unmapped lds stack; do \
// RUN:   %S/Inputs/exit-status.sh %t $case | FileCheck %s --check-prefixes=ALL,${case^^} || exit; done
// RUN: env LIBOMPTARGET_STACK_SIZE=100k %t stack
// RUN: env LIBOMPTARGET_STACK_SIZE=1g not %t stack 2>&1 | FileCheck %s --check-prefix=LIMIT
// LIMIT: LIBOMPTARGET_STACK_SIZE is 1073741824 bytes, but a thread on {{.*}} can have at most
// SWEEP: arch
#include <omp.h>
#include <string.h>

enum { LENGTH = 20000 };

static void one_past_the_end(int *values, int length) {
#pragma omp target teams distribute parallel for map(from : values[0 : length]) num_teams(2)       \
    thread_limit(64) dist_schedule(static, 64)
  for (int i = 0; i <= length; i++)
    values[i] = i;
  // PAST: simulator: out of bounds: write of 4 bytes
  // PAST-NEXT: is 0 bytes past the end of the 80000-byte allocation
  // PAST-NEXT: team 0, thread 32
  // PAST-NEXT: at {{.*}}bad-access.c:[[#@LINE-4]]:
  // PAST: ompwave: memory access fault in the page at 0x
  // PAST-NEXT: the target construct at {{.*}}bad-access.c:{{[0-9]+}} in one_past_the_end
  // PAST-NEXT: the nearest mapped variable is values[0:length] (80000 bytes at

  // SMALL: is 0 bytes past the end of the 400-byte allocation
  // SMALL-NEXT: team 1, thread 36
  // SMALL: the nearest mapped variable is values[0:length] (400 bytes at
}

static void after_free(void) {
  int *block = omp_target_alloc(64, omp_get_default_device());
  omp_target_free(block, omp_get_default_device());
#pragma omp target is_device_ptr(block)
  block[2] = 1;
  // FREED: simulator: use after free: write of 4 bytes
  // FREED-NEXT: is 8 bytes into the 64-byte allocation at {{.*}}, which was freed
  // FREED: at {{.*}}bad-access.c:[[#@LINE-3]]:
  // FREED: ompwave: memory access fault
  // FREED-NEXT: bad-access.c:[[#@LINE-6]] in after_free
}

struct vector {
  int *data;
};

static void without_its_data(struct vector vector) {
#pragma omp target map(to : vector)
  vector.data[0] = 1;
  // UNMAPPED: simulator: host pointer: write of 4 bytes
  // UNMAPPED-NEXT: is host memory that was never mapped to the device
  // UNMAPPED: at {{.*}}bad-access.c:[[#@LINE-3]]:
  // UNMAPPED: ompwave: memory access fault
  // UNMAPPED-NEXT: bad-access.c:[[#@LINE-6]] in without_its_data
}

#pragma omp begin declare target
int tile[16] __attribute__((loader_uninitialized));
#pragma omp allocate(tile) allocator(omp_pteam_mem_alloc)
#pragma omp end declare target

static void beyond_the_tile(int index) {
#pragma omp target teams num_teams(1)
  ((volatile int *)tile)[index] = 1;
  // LDS: simulator: LDS overrun: write of 4 bytes
  // LDS: at {{.*}}bad-access.c:[[#@LINE-2]]:
  // LDS: ompwave: memory aperture violation
  // LDS-NEXT: bad-access.c:[[#@LINE-5]] in beyond_the_tile
}

static int descend(int depth) {
  volatile int frame[64];
  frame[depth % 64] = 1;
  return depth ? descend(depth - 1) + frame[depth % 64] : 0;
}

static int too_deep(int depth) {
#pragma omp target map(depth)
  depth = descend(depth);
  // STACK: simulator: stack overflow
  // STACK: in descend
  // STACK: ompwave: memory aperture violation ({{.*}}LIBOMPTARGET_STACK_SIZE
  // STACK-NEXT: bad-access.c:[[#@LINE-5]] in too_deep
  return depth;
}

int main(int argc, char **argv) {
  static int values[LENGTH];
  const char *name = argv[argc - 1];
  if (strcmp(name, "past") == 0)
    one_past_the_end(values, LENGTH);
  else if (strcmp(name, "small") == 0)
    one_past_the_end(values, 100);
  else if (strcmp(name, "freed") == 0)
    after_free();
  else if (strcmp(name, "unmapped") == 0)
    without_its_data((struct vector){values});
  else if (strcmp(name, "lds") == 0)
    beyond_the_tile(argc * 4000);
  else
    return too_deep(200) != 200;
}

// ALL: exit 1
