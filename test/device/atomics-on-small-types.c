// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An atomic on a char or short is widened to its dword, which may begin or end outside the object.
// RUN: %compile-and-run
// FULL-SWEEP: arch, clang
#include "check.h"

#include <stdlib.h>

enum { N = 40 };

int main(void) {
  int got = -1;
#pragma omp target teams distribute map(got)
  for (int team = 0; team < 1; team++) {
    char hits = 0;
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
#pragma omp atomic
      hits++;
    }
    got = (unsigned char)hits;
  }
  EXPECT_EQ(got, N);

  // Large, so that each has an allocation of its own, and at every alignment.
  enum { LENGTH = 20001 };
  char *bytes = calloc(LENGTH + 4, 1);
  for (int start = 0; start < 4; start++) {
#pragma omp target parallel for map(bytes[start : LENGTH])
    for (int i = 0; i < N; i++) {
#pragma omp atomic
      bytes[start + (i % 2 ? LENGTH - 1 : 0)] += 1;
    }
    EXPECT(bytes[start] == N / 2 && bytes[start + LENGTH - 1] == N / 2);
  }
  free(bytes);

  short half = 0;
#pragma omp target parallel for map(half)
  for (int i = 0; i < N; i++) {
#pragma omp atomic
    half += 2;
  }
  EXPECT_EQ(half, 2 * N);
  return finish_on_device();
}
