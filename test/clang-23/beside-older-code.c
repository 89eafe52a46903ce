// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Kernels of clang 23 and of clang 22 work on the same mapped data, in one process.
// RUN: %offload -O2 -shared -fPIC -DLIBRARY %s -o libolder.so
// RUN: %offload-23 -O2 %s libolder.so -Wl,-rpath,. -o %t && %t | FileCheck %s
#include <stdio.h>

enum { N = 1000 };
long add_up(const int *cells);

#ifdef LIBRARY
long add_up(const int *cells) {
  long sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(present, to : cells[ : N])
  for (int i = 0; i < N; i++)
    sum += cells[i];
  return sum;
}
#else
int main(void) {
  int cells[N], trips = 0;
#pragma omp target data map(alloc : cells)
  {
#pragma omp target teams distribute parallel for num_teams(4) reduction(+ : trips)
    for (int i = 0; i < N; i++) {
      cells[i] = i;
      trips++;
    }
    long sum = add_up(cells);
    // CHECK: 1000 trips, sum 499500
#pragma omp target
    printf("%d trips, sum %ld\n", trips, sum);
  }
}
#endif
