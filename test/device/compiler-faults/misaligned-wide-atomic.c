// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// For an element of an array of float _Complex, clang emits a 64-bit atomic operation that is
// aligned to 4 bytes, which the back end cannot compile.
// REQUIRES: amdgpu, clang-22
// UNSUPPORTED: passes
// RUN: not %compile -Wno-atomic-alignment -latomic 2>&1 | FileCheck %s
// CHECK: unsupported cmpxchg
int main(void) {
  float _Complex sums[3] = {0};
#pragma omp target teams distribute parallel for map(sums)
  for (int i = 0; i < 6; i++) {
#pragma omp atomic
    sums[i % 3] += 1;
  }
  return sums[0] == 2 ? 0 : 1;
}
