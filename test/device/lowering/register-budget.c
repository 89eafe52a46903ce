// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// For NVIDIA, a kernel with many loads gets a twin with a budget of registers, and either gives the
// result.
// RUN: %if passes && cuda %{ %clang --offload-arch=sm_90 -O2 %s -o sm_90 -save-temps %}
// RUN: %if passes && cuda %{ cat *.s | FileCheck %s %}
// RUN: %if nvptx %{ %compile-and-run %}
// ROCr has no part in that.
// REQUIRES: nvptx || (passes && cuda && !rocr)
// SWEEP: clang
#include "check.h"

enum { N = 100, LIVE = 72 };
static double values[N + LIVE];

// CHECK-DAG: .maxnreg 40
static void short_kernel(void) {
#pragma omp target teams distribute parallel for map(values)
  for (int i = 0; i < N; i++)
    values[i] = values[N] + values[N + 1] + values[N + 2] + values[N + 3] + (i % 3);
}

static inline double mix(const double *from) {
  double own[LIVE], sum = 0;
#pragma unroll
  for (int k = 0; k < LIVE; k++)
    sum += own[k] = from[k];
#pragma unroll
  for (int k = 0; k < 4 * LIVE; k++)
    sum = (sum > 1000 ? sum - 1000 : sum) + (own[k % LIVE] * own[k * 7 % LIVE]);
  return sum;
}

// CHECK-DAG: .entry {{.*}}_main_l{{[0-9]+}}_budgeted(
// CHECK-DAG: .maxnreg 128
int main(void) {
  double out[N];
  short_kernel();
#pragma omp target teams distribute parallel for map(to : values) map(from : out)
  for (int i = 0; i < N; i++)
    out[i] = mix(values + i);
  for (int i = 0; i < N; i++)
    EXPECT(out[i] == mix(values + i));
  return finish_on_device();
}
