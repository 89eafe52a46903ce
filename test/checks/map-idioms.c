// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OMPWAVE_CHECK=maps says nothing of programs that keep two different copies on purpose.
//
// clang's own UBSan checks go wrong in some of these map clauses.
// RUN: %compile -g %if sanitize-undefined %{ -fno-sanitize=undefined %}
// RUN: env OMPWAVE_CHECK=maps %t 2>&1 | FileCheck %s --implicit-check-not=ompwave
// RUN: env OMPWAVE_CHECK=maps OMPWAVE_SMALL_MAPS=host %t
// RUN: %if simulator %{ env OMPWAVE_CHECK=maps OMPWAVE_SIM=%arch,%arch %t %}
// RUN: %if simulator && gfx90a %{ env OMPWAVE_CHECK=maps OMPWAVE_SIM_APU=1 HSA_XNACK=1 %t shared %}
// CHECK: printed 2
// CHECK: ok
#include "check.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { N = 64, HALF = N / 2 };

// Each idiom has arrays of its own, so that none is excused by another.
static double *numbers(void) {
  static double storage[64 * N], *next = storage;
  double *x = next;
  next += N;
  for (int i = 0; i < N; i++)
    x[i] = i;
  return x;
}

static void scratch_arrays(void) {
  double *in = numbers(), *work = numbers(), *more = numbers(), *out = numbers();
  for (int run = 0; run < 2; run++) {
#pragma omp target data map(to : in[ : N], work[ : N]) map(alloc : more[ : N]) map(from : out[ : N])
    {
#pragma omp target
      work[1] = 2 * in[1];
#pragma omp target
      more[1] = work[1] + 1;
#pragma omp target
      out[1] = more[1];
    }
  }
  EXPECT_EQ(out[1], 3);

  double *probe = numbers();
  int errors = 0;
#pragma omp target map(to : probe[ : N]) map(errors)
  errors += ++probe[1] != 2;
  EXPECT_EQ(errors, 0);
}

double global_result;
#pragma omp declare target(global_result)

static void results_that_leave_by_other_ways(void) {
  double *a = numbers(), *b = numbers(), *c = numbers(), *d = numbers(), *e = numbers(), got = 0;
#pragma omp target map(to : a[ : N])
  printf("printed %g\n", ++a[1]);

  int device = omp_get_default_device();
  double *block = omp_target_alloc(2 * sizeof *block, device);
#pragma omp target map(to : b[ : N]) is_device_ptr(block)
  block[0] = ++b[1];
  struct view {
    double *data;
  } view = {block};
#pragma omp target map(to : c[ : N]) firstprivate(view)
  view.data[1] = ++c[2] + view.data[0];
  omp_target_memcpy(&got, block + 1, sizeof got, 0, 0, omp_get_initial_device(), device);
  omp_target_free(block, device);
  EXPECT_EQ(got, 5);

  struct view attached = {numbers()};
#pragma omp target data map(to : attached) map(attached.data[ : N])
#pragma omp target map(to : d[ : N])
  attached.data[0] = ++d[3];
  EXPECT_EQ(attached.data[0], 4);

#pragma omp target map(to : e[ : N])
  global_result = ++e[4];
#pragma omp target update from(global_result)
  EXPECT_EQ(global_result, 5);
}

static void fetched_then_deleted(void) {
  double *whole = numbers(), *part = numbers();
#pragma omp target enter data map(to : whole[ : N], part[ : N])
  for (int step = 0; step < 5; step++) {
#pragma omp target
    whole[0]++;
#pragma omp target
    part[0]++, part[N - 1]++;
#pragma omp target update from(whole[ : N], part[0 : 1]) if (step == 2)
  }
#pragma omp target exit data map(delete : whole[ : N]) map(release : part[ : N])
  EXPECT(whole[0] >= 3 && part[0] >= 3);
}

// The host has the lower half, and the device the upper, where nothing changes at first.
static void halo_exchange(void) {
  double *u = numbers(), *v = numbers();
  memset(u, 0, N * sizeof *u);
  memset(v, 0, N * sizeof *v);
  u[HALF - 3] = 1;
#pragma omp target enter data map(to : u[ : N], v[ : N])
  for (int step = 0; step < 6; step++) {
    for (int i = 1; i < HALF; i++)
      v[i] = u[i - 1];
#pragma omp target teams distribute parallel for map(u[ : N], v[ : N])
    for (int i = HALF; i < N; i++)
      v[i] = u[i - 1];
#pragma omp target update to(v[HALF - 1 : 1])
#pragma omp target update from(v[HALF : 1])
    double *swap = u;
    u = v, v = swap;
  }
#pragma omp target update from(u[HALF : HALF])
#pragma omp target exit data map(delete : u[ : N], v[ : N])
  EXPECT_EQ(u[HALF + 3], 1);
}

static void double_buffers(void) {
  double *u = numbers(), *v = numbers();
#pragma omp target enter data map(to : u[ : N]) map(alloc : v[ : N])
  for (int step = 0; step < 5; step++) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++)
      v[i] = u[i] + 1;
    double *swap = u;
    u = v, v = swap;
  }
#pragma omp target exit data map(from : v[ : N]) map(delete : u[ : N])
  EXPECT(v[0] == 4);
}

static void host_buffers_reused(void) {
  double *cleared = numbers(), *poisoned = numbers(), *named = numbers(), *out = numbers();
#pragma omp target enter data map(to : cleared[ : N], poisoned[ : N], named[ : N])
#pragma omp target enter data map(alloc : out[ : N])
  memset(cleared, 0, N * sizeof *cleared);
  for (int step = 0; step < 2; step++) {
    for (int i = 0; i < N; i++)
      poisoned[i] = -1, named[i] = i * i, out[i] = i + step + 0.5;
#pragma omp target map(alloc : named[ : N])
    for (int i = 0; i < N; i++)
      out[i] = cleared[i] + poisoned[i] + named[i];
#pragma omp target update from(out[ : N])
    EXPECT_EQ(out[2], 6);
  }
  for (int i = 0; i < N; i++)
    out[i] = 1000 + i, cleared[i] = 3 * i;
#pragma omp target exit data map(from : out[ : N])
#pragma omp target exit data map(delete : cleared[ : N], poisoned[ : N], named[ : N])
  EXPECT_EQ(out[2], 6);
}

static void started_afresh(void) {
  double *x = numbers();
#pragma omp target data map(x[ : N])
  for (int run = 0; run < 3; run++) {
#pragma omp target update to(x[ : N])
#pragma omp target
    x[1] += 10;
  }
  EXPECT(x[1] >= 11);
}

static void structs_with_pointers(void) {
  struct record {
    char tag;
    double scale, *data;
    const char *host_only;
    int calls;
  } record = {'a', 2, numbers(), "one", 0};
#pragma omp target data map(record, record.data[ : N])
  {
#pragma omp target
    record.data[1] *= record.scale;
    record.host_only = "two";
#pragma omp target
    record.data[1] *= record.scale;
    record.calls++;
#pragma omp target map(to : record.scale, record.data)
    record.data[1] *= record.scale;
#pragma omp target update to(record)
  }
  EXPECT_EQ(record.data[1], 8);
}

int calls;
#pragma omp declare target(calls)

static void a_global_on_each_side(void) {
  calls += 5;
#pragma omp target
  calls++;
  calls += 5;
  int seen = 0;
#pragma omp target map(from : seen)
  seen = ++calls;
  EXPECT_EQ(seen, 2);
}

static void freed_while_mapped(void) {
  size_t size = 1 << 16;
  char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char seen = 0;
  pages[9] = 9;
#pragma omp target enter data map(to : pages[ : size])
  mprotect(pages, size, PROT_NONE);
#pragma omp target nowait map(from : seen)
  seen = pages[9];
#pragma omp taskwait
  munmap(pages, size);
#pragma omp target exit data map(delete : pages[ : size])
  EXPECT_EQ(seen, 9);
}

// The region starts only when the host has filled the buffer with the next input.
static void next_input_under_a_task(void) {
  double *x = numbers(), sum = 0;
  int filled = 0;
#pragma omp target data map(to : x[ : N]) map(sum)
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp task depend(out : sum) shared(filled)
    while (!__atomic_load_n(&filled, __ATOMIC_ACQUIRE)) {
    }
#pragma omp target nowait depend(inout : sum) map(sum)
    sum += x[2];
    for (int i = 0; i < N; i++)
      x[i] = 10 * i;
    __atomic_store_n(&filled, 1, __ATOMIC_RELEASE);
#pragma omp target update to(x[ : N]) nowait depend(inout : sum)
#pragma omp target nowait depend(inout : sum) map(sum)
    sum += x[2];
  }
  EXPECT_EQ(sum, 22);
}

static void copies_through_device_addresses(void) {
  double *x = numbers(), *y = numbers(), *x_there = NULL;
  int device = omp_get_default_device(), host = omp_get_initial_device();
#pragma omp target data map(to : x[ : N], y[ : N])
  {
#pragma omp target data use_device_ptr(x)
    x_there = x;
    x[1] = 50;
    omp_target_memcpy(x_there, x, N * sizeof *x, 0, 0, device, host);
#pragma omp target is_device_ptr(x_there)
    x_there[1]++;
#pragma omp target map(to : x[ : N])
    y[1] = x[1];
#pragma omp target
    y[1]++;
    omp_target_memcpy(y, omp_get_mapped_ptr(y, device), N * sizeof *y, 0, 0, host, device);
  }
  EXPECT_EQ(y[1], 52);
}

static void updates_that_may_do_nothing(void) {
  double *x = numbers(), *nothing = NULL;
#pragma omp target update to(x[0 : 0], nothing[ : N])
#pragma omp target data map(to : x[ : HALF])
  {
#pragma omp target update to(x[ : N])
  }
}

static void gathered_from_each_device(void) {
  double *bins = numbers(), total = 0;
  int count = omp_get_num_devices() < 2 ? 1 : 2;
  for (int device = 0; device < count; device++) {
#pragma omp target enter data map(to : bins[ : N]) device(device)
#pragma omp target device(device)
    bins[device] += 100;
  }
  for (int device = 0; device < count; device++) {
#pragma omp target exit data map(from : bins[ : N]) device(device)
    total += bins[device] - device;
  }
  EXPECT_EQ(total, 100 * count);
}

int main(int argc, char **argv) {
  (void)argv;
  scratch_arrays();
  fetched_then_deleted();
  double_buffers();
  started_afresh();
  structs_with_pointers();
  updates_that_may_do_nothing();
  if (argc > 1) {
    double *shared = numbers();
#pragma omp target update to(shared[ : N])
    return finish_on_device();
  }
  halo_exchange();
  host_buffers_reused();
  freed_while_mapped();
  next_input_under_a_task();
  copies_through_device_addresses();
  gathered_from_each_device();
  // From here on a changed global would excuse any region.
  results_that_leave_by_other_ways();
  a_global_on_each_side();
  return finish_on_device();
}
