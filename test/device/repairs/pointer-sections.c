// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A section is reduced through a pointer that clang has moved off the stack.
// REQUIRES: passes
// RUN: %compile -Wno-pass-failed && %t
// RUN: %compile-O0-and-run
// RUN: %if toolchain %{ not %offload -DLENGTH=n -c %s 2>&1 | grep 'write `p + i` for `&p\[i\]`' %}
// FULL-SWEEP: clang
#include "check.h"

#ifndef LENGTH
#define LENGTH 3
#endif

#pragma omp begin declare target
__attribute__((noinline)) static void add(double *sum, int value) { *sum += value; }

static void in_lanes(double *p, int n) {
#pragma omp simd reduction(+ : p[2 : LENGTH])
  for (int i = 0; i < n; i++)
    add(&p[2 + i % 3], i);
#pragma omp simd reduction(+ : p[1 : 1])
  for (int i = 0; i < n; i++)
    add(&p[1], i);
}

static void in_threads(double *p, int n) {
#pragma omp for reduction(+ : p[2 : 3])
  for (int i = 0; i < n; i++)
    add(&p[2 + i % 3], i);
}
#pragma omp end declare target

int main(void) {
  double sums[6] = {1, 1, 1, 1, 1, 1};
#pragma omp target map(sums)
  {
    in_lanes(sums, 6);
#pragma omp parallel num_threads(4)
    in_threads(sums, 6);
  }
  double *p = sums;
#pragma omp target teams map(p[2 : 3]) num_teams(2) reduction(+ : p[2 : 3])
#pragma omp distribute simd reduction(+ : p[2 : 3])
  for (int i = 0; i < 6; i++)
    add(&p[2 + i % 3], i);
  const double expected[] = {1, 16, 10, 16, 22, 1};
  for (int i = 0; i < 6; i++)
    EXPECT_EQ(sums[i], expected[i]);
  return finish_on_device();
}
