// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A conditional lastprivate variable gets the value of the last iteration that assigns it, whatever
// ran before and whatever runs beside it. If none assigns it, it keeps its value.
// REQUIRES: passes
// RUN: %compile -Wno-pass-failed && %t
// RUN: %compile -g -O0 && %t
// SWEEP: clang
#include "check.h"

static int last_match(int n) { return n > 5 ? (n - 6) / 37 * 37 + 5 : -1; }

static void several_types(int n, double &real) {
  bool is_odd = false;
  int plain[2] = {0};
#pragma omp target parallel for lastprivate(plain) lastprivate(conditional : real, is_odd)         \
    map(real, is_odd, plain) schedule(dynamic, 3) num_threads(70)
  for (int i = 0; i < n; i++) {
    plain[1] = i;
    if (i % 37 == 5) {
      real = i;
      is_odd = i % 2;
    }
  }
  EXPECT_EQ(real, last_match(n));
  EXPECT_EQ(is_odd, last_match(n) % 2 == 1);
  EXPECT_EQ(plain[1], n - 1);
}

static void each_team_and_each_thread() {
  int found[4], inner[4][3];
#pragma omp target teams distribute map(from : found, inner)
  for (int team = 0; team < 4; team++) {
    int x = -1;
#pragma omp parallel num_threads(3)
    {
#pragma omp for lastprivate(conditional : x) nowait
      for (int i = 0; i < 150 - 49 * team; i++)
        if (i % 37 == 5)
          x = i;
      int y = -1, me = omp_get_thread_num();
#pragma omp simd lastprivate(conditional : y)
      for (int i = 0; i < 100 - 48 * me; i++)
        if (i % 37 == 5)
          y = i;
      inner[team][me] = y;
    }
    found[team] = x;
  }
  for (int i = 0; i < 12; i++) {
    EXPECT_EQ(found[i / 3], last_match(150 - 49 * (i / 3)));
    EXPECT_EQ(inner[i / 3][i % 3], last_match(100 - 48 * (i % 3)));
  }
}

static void sections_and_inner_regions(int which) {
  int x = -1, y = -1;
#pragma omp target parallel num_threads(2) map(x, y)
  {
#pragma omp sections lastprivate(conditional : x)
    {
      x = 10;
#pragma omp section
      if (which == 1)
        x = 11;
    }
#pragma omp for firstprivate(y) lastprivate(conditional : y) schedule(static, 1)
    for (int i = 0; i < 6; i++)
#pragma omp parallel num_threads(1)
      if (i <= 1 + which)
        y = i;
  }
  EXPECT_EQ(x, 10 + which);
  EXPECT_EQ(y, 1 + which);
}

int main() {
  const int lengths[] = {1000, 100, 3};
  for (int n : lengths) {
    double real = -1;
    several_types(n, real);
  }
  each_team_and_each_thread();
  sections_and_inner_regions(1);
  sections_and_inner_regions(0);
  return finish_on_device();
}
