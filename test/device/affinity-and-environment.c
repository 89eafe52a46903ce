// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The affinity format routines and omp_display_env, on the device.
// UNSUPPORTED: checked-heap
// RUN: %compile && env LIBOMPTARGET_HEAP_SIZE=2M OMP_CANCELLATION=true %t 2>&1 | FileCheck %s
// CHECK: team 1 of 2, level 1, thread 12 of 20
// CHECK: OPENMP DISPLAY ENVIRONMENT BEGIN
// CHECK: [device] OMP_CANCELLATION='TRUE'
// CHECK: [device] LIBOMPTARGET_HEAP_SIZE='2097152'
// CHECK-NEXT: OPENMP DISPLAY ENVIRONMENT END
// CHECK-NEXT: ok
#include "check.h"

#include <string.h>

#pragma omp begin declare target
static void expect_text(const char *format, const char *expected) {
  char text[64];
  EXPECT_EQ(omp_capture_affinity(text, sizeof text, format), strlen(expected));
  EXPECT_EQ(strcmp(text, expected), 0);
}

static void describe_thread(void) {
  omp_display_affinity(NULL);
  expect_text("[%4n] [%.4n] [%0.4{thread_num}] [%1n]", "[12  ] [  12] [0012] [12]");
  expect_text("%a %% %{num_teams} %H %{other} %", "0 % 2 undefined undefined undefined");

  char text[4];
  omp_set_affinity_format("%N threads");
  expect_text("", "20 threads");
  EXPECT(omp_get_affinity_format(text, sizeof text) == 10 && strcmp(text, "%N ") == 0);
  EXPECT(omp_capture_affinity(text, sizeof text, NULL) == 10 && strcmp(text, "20 ") == 0);
  omp_display_env(1);
}
#pragma omp end declare target

int main(void) {
#pragma omp target teams num_teams(2)
#pragma omp parallel num_threads(20)
  if (omp_get_team_num() == 1 && omp_get_thread_num() == 12)
    describe_thread();
  return finish_on_device();
}
