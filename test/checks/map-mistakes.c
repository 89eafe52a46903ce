// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OMPWAVE_CHECK=maps reports each mistake once, with its lines, its variable and a mend. The
// program runs on, and then fails.
//
// RUN: %compile -g
// RUN: env OMPWAVE_CHECK=maps %root/test/faults/Inputs/exit-status.sh %t all > report
// RUN: FileCheck %s --check-prefix=NOW --input-file=report
// RUN: FileCheck %s --check-prefix=LATE --input-file=report
// RUN: FileCheck %s --check-prefix=LOST --input-file=report
// RUN: FileCheck %s --check-prefix=END --input-file=report
// END: ran on
// END: ompwave: OMPWAVE_CHECK found 19 mistakes in maps
// END-NEXT: exit 1
//
// Where small maps live makes no difference, and without the variable nothing is said.
// RUN: env OMPWAVE_CHECK=maps OMPWAVE_SMALL_MAPS=host not %t all 2>&1 | grep 'found 19 mistakes'
// RUN: %t all 2>&1 | count 1
//
// A program's own failure keeps its status, and does not lose the report.
// RUN: for end in exit abort term fault; do \
// RUN:   env OMPWAVE_CHECK=maps %root/test/faults/Inputs/exit-status.sh %t $end | \
// RUN:   FileCheck %s --check-prefixes=CUT,CUT-${end^^} || exit; done
// CUT: stale copy
// CUT: found 1 mistake in maps
// CUT-EXIT: exit 7
// CUT-ABORT: exit 134
// CUT-TERM: exit 143
// CUT-FAULT: exit 1{{$}}
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 100, LARGE = 10000 };

int factor = 1;
#pragma omp declare target(factor)

static double *numbers(int n) {
  static double storage[20 * N + 2 * LARGE], *next = storage;
  double *x = next;
  next += n;
  for (int i = 0; i < n; i++)
    x[i] = i;
  return x;
}

// These are reported at once.

static void host_changes_overwritten(void) {
  double *x = numbers(N);
// NOW: [[#@LINE+3]]: overwritten changes: the copy of x[:N] (800 bytes at {{.*}}) from device 0 overwrites the host's newer values, from byte 24 on
// NOW-NEXT: the host changed them after {{.*}}map-mistakes.c:[[#@LINE+4]]
// NOW-NEXT: put `target update from(x[:N])` before the host's change
#pragma omp target data map(tofrom : x[ : N])
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++)
      x[i] *= 2;
    x[3] = 42;
  }
}

static void host_step_overwritten(void) {
  double *y = numbers(N);
// NOW: [[#@LINE+1]]: overwritten changes: the copy of y[:N]
#pragma omp target data map(y[ : N])
  {
#pragma omp target
    y[0] = 1;
    for (int i = 0; i < N; i++)
      y[i] += 7;
  }
}

static void update_overwrites(void) {
  double *z = numbers(LARGE);
#pragma omp target enter data map(to : z[ : LARGE])
  z[9000] = 1;
// NOW: [[#@LINE+1]]: overwritten changes: the copy of z[:LARGE] {{.*}} from byte 72000 on
#pragma omp target update from(z[ : LARGE])
#pragma omp target exit data map(delete : z[ : LARGE])
}

static void updates_of_nothing(void) {
  double *x = numbers(N);
  struct {
    int count, table[4];
  } record = {0};
  for (int step = 0; step < 3; step++) {
// NOW: [[#@LINE+2]]: not mapped: this update of x[:N] (800 bytes at {{.*}}) does nothing, since none of it is on device 0
// NOW-NEXT: map it first
#pragma omp target update to(x[ : N])
  }
#pragma omp target data map(to : x[ : N])
  {
// NOW-NEXT: [[#@LINE+1]]: not mapped: this update of record.table
#pragma omp target update from(x[ : N], record.table)
  }
// NOW: [[#@LINE+1]]: not mapped: this update of x[0:10:2]
#pragma omp target update from(x[0 : 10 : 2]) nowait
#pragma omp taskwait
}

// These wait for the end, since a later directive could have explained them.

static double map_of_present_data(void) {
  double *x = numbers(N), sum = 0;
#pragma omp target enter data map(to : x[ : N])
  for (int step = 0; step < 3; step++) {
    x[5] += 1;
// LATE: [[#@LINE+3]]: stale copy: this region uses device 0's copy of x[:N] (800 bytes at {{.*}}), but the host's has changed, from byte 40 on
// LATE-NEXT: it has changed since the copy at {{.*}}map-mistakes.c:[[#@LINE-4]]; a map copies nothing while its data is present
// LATE-NEXT: put `target update to(x[:N])` before the region
#pragma omp target map(to : x[ : N]) map(sum)
    sum += x[5];
  }
  return sum;
}

static double forgotten_update(void) {
  double *in = numbers(LARGE), sum = 0;
#pragma omp target data map(to : in[ : LARGE])
  {
    for (int i = 0; i < LARGE; i++)
      in[i] = 2;
// LATE-NEXT: [[#@LINE+1]]: stale copy: {{.*}} of in[:LARGE]
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++)
      sum += in[i];
  }
  return sum;
}

static void sum_reset_on_the_host(void) {
  double error = 0;
#pragma omp target data map(error)
  for (int step = 0; step < 2; step++) {
    error = 0;
// LATE: [[#@LINE+1]]: stale copy: {{.*}} of error (8 bytes
#pragma omp target teams distribute parallel for reduction(+ : error)
    for (int i = 0; i < N; i++)
      error += i;
#pragma omp target update from(error)
  }
}

static double never_sent(void) {
  double *x = numbers(N), first = 0;
#pragma omp target enter data map(alloc : x[ : N])
  for (int i = 0; i < N; i++)
    x[i] = 3 * i + 1;
// LATE: [[#@LINE+2]]: stale copy: {{.*}} of x[:N]
// LATE-NEXT: since the map at {{.*}}map-mistakes.c:[[#@LINE-4]], which copied nothing
#pragma omp target map(from : first)
  first = x[0];
#pragma omp target exit data map(release : x[ : N])
  return first;
}

static int global_is_always_present(void) {
  int seen = 0;
// LATE: [[#@LINE+2]]: stale copy: {{.*}} of factor (4 bytes
// LATE-NEXT: since the program began
#pragma omp target map(to : factor) map(from : seen)
  seen = factor;
  return seen;
}

static double stale_in_a_task(void) {
  double *x = numbers(N), last = 0;
#pragma omp target data map(to : x[ : N])
  {
    x[N - 1] = 1;
// LATE: [[#@LINE+1]]: stale copy: {{.*}} from byte 792 on
#pragma omp target nowait map(from : last)
    last = x[N - 1];
#pragma omp taskwait
  }
  return last;
}

static void update_undoes_the_device(void) {
  double *x = numbers(N);
#pragma omp target data map(x[ : N])
  for (int step = 0; step < 2; step++) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++)
      x[i] += 1;
    x[0] = step + 5;
// LATE: [[#@LINE+3]]: lost changes: the copy of x[:N] {{.*}} to device 0 overwrites the device's newer values, from byte 8 on
// LATE-NEXT: the region at {{.*}}map-mistakes.c:[[#@LINE-5]] changed them
// LATE-NEXT: put `target update from(x[:N])` after that region
#pragma omp target update to(x[ : N])
  }
}

static void update_in_the_wrong_direction(void) {
  double *x = numbers(N);
#pragma omp target data map(x[ : N])
  {
#pragma omp target
    x[1] = 5;
// LATE: [[#@LINE+1]]: lost changes: the copy of x[:N] {{.*}} to device 0
#pragma omp target update to(x[ : N])
  }
}

static void to_for_tofrom(void) {
  double *in = numbers(N), *out = numbers(N);
// LOST-DAG: [[#@LINE+3]]: lost changes: this region changes out[:N] (800 bytes at {{.*}}) on device 0, but they never reach the host
// LOST-DAG: the map at {{.*}}map-mistakes.c:[[#@LINE+2]] copies nothing back
// LOST-DAG: use map(tofrom: out[:N]) there
#pragma omp target teams distribute parallel for map(in[ : N]) map(to : out[ : N])
  for (int i = 0; i < N; i++)
    out[i] = 2 * in[i];
}

static void solver_that_fetches_nothing(void) {
  double *u = numbers(N), *v = numbers(N);
#pragma omp target enter data map(to : u[ : N], v[ : N])
  for (int step = 0; step < 4; step++) {
    double *from = step % 2 ? v : u, *to = step % 2 ? u : v;
// LOST-DAG: [[#@LINE+2]]: lost changes: this region changes u[:N]
// LOST-DAG: [[#@LINE+1]]: lost changes: this region changes v[:N]
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++)
      to[i] = from[i] + 1;
  }
// LOST-DAG: it is mapped at {{.*}}:[[#@LINE-9]], and unmapped at {{.*}}:[[#@LINE+1]] with no copy back
#pragma omp target exit data map(delete : u[ : N], v[ : N])
}

static int from_of_present_data(void) {
  double *held = numbers(N);
  int count = 0;
#pragma omp target enter data map(alloc : held[ : N])
// LOST-DAG: [[#@LINE+2]]: lost changes: this region changes held[:N]
// LOST-DAG: the map(from:) at {{.*}}:[[#@LINE+1]] copies nothing, since the map at {{.*}}:[[#@LINE-2]] still holds
#pragma omp target map(from : held[ : N], count)
  for (count = 0; count < N; count++)
    held[count] = 1.5 * count;
#pragma omp target exit data map(release : held[ : N])
  return count;
}

static void never_unmapped(void) {
  double *left = numbers(N);
#pragma omp target enter data map(to : left[ : N])
// LOST-DAG: [[#@LINE+2]]: lost changes: this region changes left[:N]
// LOST-DAG: it is mapped at {{.*}}:[[#@LINE-2]], and the program ends with no copy back
#pragma omp target
  left[0] = 9;
}

static void end_early(const char *how) {
  map_of_present_data();
  if (strcmp(how, "exit") == 0)
    exit(7);
  if (strcmp(how, "abort") == 0)
    abort();
  if (strcmp(how, "term") == 0)
    raise(SIGTERM);
#pragma omp target
  __builtin_trap();
}

int main(int argc, char **argv) {
  if (strcmp(argv[argc - 1], "all") != 0)
    end_early(argv[argc - 1]);
  factor = 3;
  host_changes_overwritten();
  host_step_overwritten();
  update_overwrites();
  updates_of_nothing();
  map_of_present_data();
  forgotten_update();
  sum_reset_on_the_host();
  never_sent();
  global_is_always_present();
  stale_in_a_task();
  update_undoes_the_device();
  update_in_the_wrong_direction();
  to_for_tofrom();
  solver_that_fetches_nothing();
  from_of_present_data();
  never_unmapped();
  puts("ran on");
}
