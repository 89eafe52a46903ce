// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A region whose only small maps are a reduction's originals uses them in place, from its first
// run.
//
// RUN: %cc -shared -fPIC %S/Inputs/hsa-shim.c -o libhsa-runtime64.so.1
// RUN: %compile
// RUN: SHIM_LOG=calls %S/Inputs/with-shim.sh %simdir %t && FileCheck %s < calls
// REQUIRES: passes
//
// CHECK: originals
// CHECK-NOT: copy
// CHECK: array
// CHECK: copy
#include "check.h"

static void mark(const char *word) {
  FILE *calls = fopen("calls", "a"); // the shim appends to it too
  if (calls) {
    fprintf(calls, "%s\n", word);
    fclose(calls);
  }
}

int main(void) {
  int sum = 0, most = 0, array[4] = {1, 2, 3, 4};
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 10; i++)
    sum++;
  mark("originals");
#pragma omp target teams distribute parallel for reduction(+ : sum) reduction(max : most)
  for (int i = 0; i < 10; i++) {
    sum += 2;
    most = i > most ? i : most;
  }
  mark("array");
#pragma omp target teams distribute parallel for reduction(+ : sum) map(to : array)
  for (int i = 0; i < 4; i++)
    sum += array[i];
  EXPECT(sum == 40 && most == 9);
  return finish_on_device();
}
