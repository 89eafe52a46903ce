// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A region gets the value of a variable that it only reads, and shares one that may change.
// RUN: %compile && %if simulator %{ env OMPWAVE_SIM_COUNTS=counts %} %t
// RUN: %if simulator && passes %{ grep only_read counts | FileCheck %s %}
// SWEEP: clang
#include "check.h"

// CHECK: "lds_bytes": 0,
static void only_read(int start) {
  double out[3][4] = {{0}};
#pragma omp target teams distribute num_teams(2) map(out)
  for (int row = 0; row < 3; row++) {
    signed char small = (signed char)-row;
    float single = (float)(start + row) / 4;
    double *place = out[row], real = -0.5 * row;
    long wide = (long)start << 40;
#pragma omp parallel for
    for (int i = 0; i < 4; i++)
      place[i] = small + single + (real * i) + (double)wide;
  }
  for (int row = 0; row < 3; row++)
    EXPECT(out[row][3] == -row + ((start + row) / 4.0) - (1.5 * row) + (double)((long)start << 40));
}

static void changed_between_and_within_regions(void) {
#pragma omp target teams num_teams(1)
  {
    int value = 1, hidden = 1;
    int *volatile alias = 0;
#pragma omp parallel num_threads(3)
    EXPECT_EQ(value, 1);
#pragma omp parallel num_threads(3)
#pragma omp single
    {
      value = 2;
      alias = &hidden;
    }
#pragma omp parallel num_threads(3)
    {
      EXPECT_EQ(value + hidden, 3);
#pragma omp barrier
#pragma omp single
      *alias = 5;
      EXPECT_EQ(hidden, 5);
    }
  }
}

static void written_through_a_pointer(void) {
#pragma omp target teams num_teams(1)
  {
    int value = 1, *alias = &value;
#pragma omp parallel num_threads(3) firstprivate(alias)
    {
#pragma omp single
      *alias = 42;
      EXPECT_EQ(value, 42);
    }
  }
}

int main(int argc, char **argv) {
  (void)argv;
  only_read(argc);
  changed_between_and_within_regions();
  written_through_a_pointer();
  return finish_on_device();
}
