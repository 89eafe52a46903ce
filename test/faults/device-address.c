// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A device's address that is given as the host's gets a message with the line and the variable. It
// ends the program where the host would have touched the memory.
//
// clang's own UBSan checks go wrong in some of these map clauses.
// RUN: %compile -g %if sanitize-undefined %{ -fno-sanitize=undefined %}
// RUN: for case in implicit to from inside private mapper component global heap always update; do \
// RUN:   %S/Inputs/exit-status.sh %t $case | \
// RUN:   FileCheck %s --check-prefix=${case^^} --implicit-check-not=survived \
// RUN:   --implicit-check-not='exit {{[^1]|1.}}' || exit; done
// RUN: %S/Inputs/exit-status.sh %t harmless | FileCheck %s --check-prefix=HARMLESS
// RUN: %t fine 2>&1 | FileCheck %s --check-prefix=FINE --implicit-check-not=ompwave
// FINE: survived
//
// Where host and device share memory, such maps work.
// RUN: %if simulator && gfx90a %{ for case in implicit to from private; do \
// RUN:   env OMPWAVE_SIM_APU=1 HSA_XNACK=1 %t $case 2>&1 | \
// RUN:   FileCheck %s --check-prefix=FINE --implicit-check-not=ompwave || exit; done %}
// RUN: %if simulator && gfx90a %{ env OMPX_APU_MAPS=1 HSA_XNACK=1 %t to | grep survived %}
// RUN: %if simulator %{ env OMPWAVE_SIM=%arch,%arch not %t other 2>&1 | grep 'is_device_ptr' %}
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 100 };

double table[N];
#pragma omp declare target(table)

struct span {
  double *values;
};
#pragma omp declare mapper(deep : struct span span) map(span, span.values[ : N])

void *llvm_omp_target_alloc_host(size_t size, int device);
void *llvm_omp_target_alloc_shared(size_t size, int device);

static void within_use_device_addr(const char *name) {
  double a[N] = {0};
#pragma omp target data map(a)
#pragma omp target data use_device_addr(a)
  if (strcmp(name, "implicit") == 0) {
// IMPLICIT: device-address.c:[[#@LINE+1]]: a is in a device's memory, but is mapped as if it were the host's: name it in has_device_addr, or a pointer to it in is_device_ptr
#pragma omp target
    a[3] = 1;
  } else {
// PRIVATE: device-address.c:[[#@LINE+1]]: a is in a device's memory, but is made firstprivate as if
#pragma omp target firstprivate(a)
    a[3] = 1;
  }
}

static void harmless(double *block) {
  for (int i = 0; i < 2; i++) {
// HARMLESS: survived
// HARMLESS-NEXT: [[#@LINE+1]]: block[:N] is in a device's memory, but is updated as if it were the host's: use the host's address
#pragma omp target update to(block[ : N])
  }
// HARMLESS-NEXT: [[#@LINE+1]]: block[0:10:2] is in a device's memory, but is updated
#pragma omp target update from(block[0 : 10 : 2])
// HARMLESS-NEXT: [[#@LINE+1]]: block[:N] is in a device's memory, but is mapped
#pragma omp target exit data map(from : block[ : N])
// HARMLESS-NEXT: [[#@LINE+1]]: block[:N] is in a device's memory, but is mapped
#pragma omp target enter data map(alloc : block[ : N])
  // HARMLESS-NEXT: omp_target_memcpy: the source, 0x{{.*}}, is in a device's memory, but its device number is the host's
  // HARMLESS-NEXT: exit 0
  if (!omp_target_memcpy(block, block + 1, 8, 0, 0, 0, omp_get_initial_device()))
    exit(2);
}

static void fine(double *block) {
  double *pinned = llvm_omp_target_alloc_host(N * sizeof *pinned, 0);
  double *shared = llvm_omp_target_alloc_shared(N * sizeof *shared, 0);
  pinned[0] = 1, shared[0] = 2;
#pragma omp target map(pinned[ : N], shared[ : N])
  block[0] = pinned[0] += shared[0];
  omp_target_associate_ptr(block, block, N * sizeof *block, 0, 0);
#pragma omp target update to(block[ : N])
#pragma omp target map(always, tofrom : block[ : N], shared[ : N])
  shared[0] = block[0];
  if (shared[0] != 3)
    exit(2);
}

static void of_other_memory(const char *name) {
  double *there = omp_get_mapped_ptr(table, 0);
  if (strcmp(name, "heap") == 0) {
#pragma omp target map(from : there)
    there = malloc(N * sizeof *there);
  }
// GLOBAL: device-address.c:[[#@LINE+2]]: there[:N] is in a device's memory
// HEAP: device-address.c:[[#@LINE+1]]: there[:N] is in a device's memory
#pragma omp target enter data map(to : there[ : N])
}

int main(int argc, char **argv) {
  const char *name = argv[argc - 1];
  double *block = omp_target_alloc(N * sizeof *block, 0);
  struct span span = {block}, *far = (struct span *)block;
  if (strcmp(name, "implicit") == 0 || strcmp(name, "private") == 0) {
    within_use_device_addr(name);
  } else if (strcmp(name, "to") == 0 || strcmp(name, "other") == 0) {
// TO: device-address.c:[[#@LINE+1]]: block[:N] is in a device's memory, but is mapped
#pragma omp target map(to : block[ : N]) device(name[0] == 'o')
    block[0] = 1;
  } else if (strcmp(name, "from") == 0) {
// FROM: device-address.c:[[#@LINE+1]]: block[:N] is in a device's memory, but is mapped
#pragma omp target data map(from : block[ : N])
    {
    }
  } else if (strcmp(name, "inside") == 0) {
// INSIDE: device-address.c:[[#@LINE+1]]: block[50:10] is in a device's memory
#pragma omp target enter data map(to : block[50 : 10]) nowait
#pragma omp taskwait
  } else if (strcmp(name, "mapper") == 0) {
// MAPPER: device-address.c:[[#@LINE+1]]: far[:1] is in a device's memory
#pragma omp target enter data map(mapper(deep), alloc : far[ : 1])
  } else if (strcmp(name, "component") == 0) {
// COMPONENT: device-address.c:[[#@LINE+1]]: span.values[:N] is in a device's memory
#pragma omp target enter data map(mapper(deep), to : span)
  } else if (strcmp(name, "always") == 0 || strcmp(name, "update") == 0) {
#pragma omp target enter data map(alloc : block[ : N])
// UPDATE: device-address.c:[[#@LINE+1]]: block[:N] is in a device's memory, but is updated
#pragma omp target update from(block[ : N]) if (name[0] == 'u')
// ALWAYS: device-address.c:[[#@LINE+1]]: block[:N] is in a device's memory, but is mapped
#pragma omp target enter data map(always, to : block[ : N])
  } else if (strcmp(name, "harmless") == 0) {
    harmless(block);
  } else if (strcmp(name, "fine") == 0) {
    fine(block);
  } else {
    of_other_memory(name);
  }
  puts("survived");
}
