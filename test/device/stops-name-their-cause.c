// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Device code that ends the program says why, and where. What it printed before is not lost.
// UNSUPPORTED: checked-heap
// RUN: %compile
// RUN: not %t assert 2>&1 | FileCheck %s --check-prefixes=CHECK,ASSERT
// RUN: not %t all-assert 2>&1 | FileCheck %s --check-prefixes=CHECK,ALL
// RUN: not %t abort 2>&1 | FileCheck %s --check-prefixes=CHECK,ABORT
// RUN: not %t error 2>&1 | FileCheck %s --check-prefixes=CHECK,ERROR
// RUN: not %t free 2>&1 | FileCheck %s --check-prefixes=CHECK,FREE
// RUN: not env LIBOMPTARGET_HEAP_SIZE=1M %t share 2>&1 | FileCheck %s --check-prefixes=CHECK,SHARE
// RUN: (%t exit-3 2>&1; echo "status $?") | FileCheck %s --check-prefixes=CHECK,EXIT3
// RUN: %t exit-0 2>&1 | FileCheck %s --implicit-check-not=ompwave --implicit-check-not=after
// RUN: not env LIBOMPTARGET_HEAP_SIZE=900000G %t none 2>&1 | FileCheck %s --check-prefix=HUGE
// RUN: %t none | FileCheck %s --check-prefixes=CHECK,NONE
// SWEEP: wave, clang
// FULL-SWEEP: arch
// CHECK: before the stop
// NONE: after the region
// HUGE: ompwave: {{.*}}cannot allocate the device heap {{.*}}LIBOMPTARGET_HEAP_SIZE
#include <assert.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum stop { ASSERT, ALL_ASSERT, ABORT, ERROR, FREE, SHARE, EXIT_3, EXIT_0, NONE };
static const char *const names[] = {"assert", "all-assert", "abort",  "error",
                                    "free",   "share",      "exit-3", "exit-0"};

#pragma omp begin declare target
static void *volatile escaped;

static __attribute__((noinline)) void share_too_much(void) {
  char large[2 << 20];
  escaped = large;
  escaped = NULL;
}

static void stop_one_thread(enum stop stop) {
  assert(stop != ASSERT);
  // ASSERT: ompwave: {{.*}}stops-name-their-cause.c:[[@LINE-1]]: {{.*}}stop_one_thread{{.*}}:
  // ASSERT-SAME: assertion `stop != ASSERT' failed in team 1, thread 5
  if (stop == ABORT)
    abort();
  // ABORT: ompwave: {{.*}}abort was called in team 1, thread 5
  if (stop == ERROR) {
#pragma omp error at(execution) message("out of range")
    // ERROR: ompwave: {{.*}}stops-name-their-cause.c:[[@LINE-1]]: error: out of range
    // ERROR: ompwave: {{.*}}a fatal error directive was reached in team 1, thread 5
  }
  if (stop == FREE) {
    escaped = malloc(8);
    free(escaped);
    free(escaped);
  }
  // FREE: ompwave: {{.*}}free got a pointer that is no live block of the device heap in team 1
  if (stop == SHARE)
    share_too_much();
  // SHARE: ompwave: {{.*}}no room for 2097152 bytes of a variable {{.*}}LIBOMPTARGET_HEAP_SIZE
  if (stop == EXIT_3 || stop == EXIT_0)
    exit(stop == EXIT_3 ? 3 : 0);
  // EXIT3: ompwave: {{.*}}exit(3) was called in team 1, thread 5
  // EXIT3: status 3
}
#pragma omp end declare target

int main(int argc, char **argv) {
  enum stop stop = ASSERT;
  while (argc > 1 && stop < NONE && strcmp(argv[1], names[stop]) != 0)
    stop++;
#pragma omp target teams num_teams(2) thread_limit(128)
#pragma omp parallel
  {
    int is_chosen = omp_get_team_num() == 1 && omp_get_thread_num() == 5;
    if (is_chosen)
      puts("before the stop");
#pragma omp barrier
    assert(stop != ALL_ASSERT || omp_get_team_num() == 0);
    // ALL: ompwave: {{.*}}assertion `stop != ALL_ASSERT {{.*}} failed in team 1, thread {{[0-9]+}}
    if (is_chosen)
      stop_one_thread(stop);
  }
  puts("after the region");
  return 0;
}
