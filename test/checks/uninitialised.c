// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OMPWAVE_CHECK=uninitialised reports a value that nobody wrote where it is used, and where it was
// read. To copy one is no mistake.
// REQUIRES: simulator
// SWEEP: wave
// RUN: %compile -g
// RUN: env OMPWAVE_CHECK=uninitialised LIBOMPTARGET_HEAP_SIZE=256k not %t 2>&1 | FileCheck %s
// FULL-SWEEP: arch, clang
#include <omp.h>
#include <stdlib.h>

enum { N = 64 };

struct padded {
  char tag;
  double value;
};

static void never_copied_in(void) {
  double x[N] = {0}, sum = 0;
#pragma omp target teams distribute parallel for map(alloc : x) reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum += x[i];
  // CHECK: uninitialised value: a value that was never written or copied in goes into a result
  // CHECK: it was read
  // CHECK-NEXT: at {{.*}}uninitialised.c:[[@LINE-3]]:
  // CHECK: bytes into x
  // CHECK-NEXT: map it with `to` or `tofrom`
}

static void half_updated(int *out) {
  int flags[N] = {0};
#pragma omp target data map(alloc : flags)
  {
#pragma omp target update to(flags[ : N / 2])
#pragma omp target parallel for map(out[ : N])
    for (int i = 0; i < N; i++)
      if (flags[i])
        out[i] = 1;
    // CHECK: copied in decides a branch
    // CHECK: it was read
    // CHECK-NEXT: at {{.*}}uninitialised.c:[[@LINE-4]]:
    // CHECK: it is 128 bytes into flags
  }
}

static void index_from_target_alloc(int *out) {
  int *index = omp_target_alloc(sizeof *index, omp_get_default_device());
#pragma omp target is_device_ptr(index) map(out[ : N])
  out[(unsigned)*index % 61] = 1;
  // CHECK: copied in forms an address
  // CHECK: at {{.*}}uninitialised.c:[[@LINE-2]]:
  omp_target_free(index, omp_get_default_device());
}

static void array_of_the_team(int *out) {
#pragma omp target teams num_teams(1) map(out[ : N])
  {
    int counts[N];
#pragma omp parallel for
    for (int i = 0; i < N - 1; i++)
      counts[i] = i;
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      out[i] = counts[(i + 1) % N] * 3;
    // CHECK: copied in goes into a result
    // CHECK: at {{.*}}uninitialised.c:[[@LINE-2]]:
  }
}

static void array_on_the_stack(int *out, int n) {
#pragma omp target parallel for map(out[ : N])
  for (int i = 0; i < N; i++) {
    int own[100];
    for (int j = 0; j < n; j++)
      own[j] = i + j;
    out[i] = own[i] * 7;
    // CHECK: copied in goes into a result
    // CHECK: at {{.*}}uninitialised.c:[[@LINE-2]]:
    // CHECK: it is a variable on the thread's stack
  }
}

static void counter_not_cleared(void) {
  int count = 0;
#pragma omp target parallel map(from : count)
#pragma omp atomic
  count++;
  // CHECK: {{at|from}} {{.*}}uninitialised.c:[[@LINE-1]]:
  // CHECK: it is 0 bytes into count
}

static void copied_by_an_earlier_region(int *out) {
  int source[N], copy[N];
#pragma omp target data map(alloc : source, copy)
  {
#pragma omp target parallel for
    for (int i = 0; i < N; i++)
      copy[i] = source[i];
#pragma omp target parallel for map(out[ : N])
    for (int i = 0; i < N; i++)
      out[i] += copy[i];
    // CHECK: at {{.*}}uninitialised.c:[[@LINE-1]]:
    // CHECK: bytes into copy
  }
}

static void block_used_before(int *out, int n) {
#pragma omp target map(out[ : N])
  for (int round = 0; round < 2 * n; round++) {
    volatile int *block = malloc(1 << 16);
    if (round < 2 * n - 1)
      block[n] = round;
    out[0] += block[n];
    // CHECK: copied in goes into a result
    // CHECK: at {{.*}}uninitialised.c:[[@LINE-2]]:
    // CHECK: it is in a block of the heap
    free((void *)block);
  }
}

static void padding_is_no_mistake(void) {
  struct padded made[N], kept[N];
#pragma omp target parallel for map(alloc : made) map(from : kept)
  for (int i = 0; i < N; i++) {
    made[i].tag = 'a';
    made[i].value = i;
    kept[i] = made[i];
  }
}

int main(int argc, char **argv) {
  int out[N] = {0};
  never_copied_in();
  half_updated(out);
  index_from_target_alloc(out);
  array_of_the_team(out);
  array_on_the_stack(out, 50 + argc);
  counter_not_cleared();
  copied_by_an_earlier_region(out);
  block_used_before(out, 30 + argc);
  padding_is_no_mistake();
  // CHECK: OMPWAVE_CHECK found 8 mistakes in kernels
}
