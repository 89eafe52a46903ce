// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Atomic accesses that clang aligns too little, ordered ones, and the guard of a local static.
// REQUIRES: passes
// RUN: %compile -Wno-atomic-alignment -latomic && %t
// RUN: %compile -Wno-atomic-alignment -latomic -g -O0 && %t
// SWEEP: clang
// TIDY: -Wno-atomic-alignment
#include "check.h"

#pragma omp begin declare target
static int initializations;

static int count_initialization() {
  int count = 0;
#pragma omp atomic capture
  count = ++initializations;
  return count;
}

inline int initialized_once() {
  static int count = count_initialization();
  return count;
}
#pragma omp end declare target

int main() {
  struct {
    float before;
    float _Complex sums[3];
  } data = {};
#pragma omp target teams distribute parallel for map(data)
  for (int i = 0; i < 300; i++) {
#pragma omp atomic
    data.sums[i % 3] += 1;
  }
  EXPECT(data.sums[0] == 100 && data.sums[2] == 100);

  int flag = 0;
#pragma omp target parallel num_threads(8) map(flag)
  {
    EXPECT_EQ(initialized_once(), 1);
#pragma omp atomic write release
    flag = 3;
    int seen = 0;
#pragma omp atomic read acquire
    seen = flag;
    EXPECT_EQ(seen + initializations, 4);
  }
  return finish_on_device();
}
