// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A wrong form that the passes see and cannot mend is reported with its line.
// REQUIRES: passes, toolchain
// RUN: not %offload -Wno-error -O2 -c %s -o %t.o 2>&1 | FileCheck %s
// SWEEP: clang

static void escape(const int *place) { (void)place; }

int main(void) {
  int next = 0, out[32];
  // CHECK-DAG: error: {{.*}}line [[#@LINE+1]]: this simd scan would give wrong values
#pragma omp target map(out)
  {
    int sum = 100;
    escape(&sum);
#pragma omp simd reduction(inscan, + : sum)
    for (int i = 0; i < 10; i++) {
      sum += i;
#pragma omp scan inclusive(sum)
      out[i] = sum;
    }
  }
  // CHECK-DAG: warning: {{.*}}line [[#@LINE+1]]: each team updates a copy of its own
#pragma omp target map(out) firstprivate(next)
#pragma omp teams distribute parallel for shared(next)
  for (int i = 0; i < 32; i++) {
#pragma omp atomic capture
    out[i] = next++;
  }
}
