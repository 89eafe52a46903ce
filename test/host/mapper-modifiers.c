// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The `always` and `present` in a mapper's own map clause take effect.
//
// clang 22 crashes on this mapper under -fsanitize=undefined.
// RUN: %compile -fno-sanitize=undefined && %t
// RUN: not %t absent 2>&1 | grep present
#include "check.h"

struct vector {
  int length, *values;
};
#pragma omp declare mapper(struct vector v) map(always, present, tofrom : v, v.values[0 : v.length])

int main(int argc, char **argv) {
  (void)argv;
  int values[4] = {0};
  struct vector vector = {4, values};
#pragma omp target enter data map(alloc : vector.length, vector.values, values) if (argc == 1)
  values[3] = 20;
#pragma omp target
  vector.values[3]++;
  EXPECT_EQ(values[3], 21);
  return finish_on_device();
}
