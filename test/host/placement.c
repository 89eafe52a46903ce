// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A kernel's small maps go in place once it has proved short, and back when that costs time.
//
// RUN: %cc %s %root/libomptarget/images/placement.c -o %t && %t
#include "images/placement.h"
#include "check.h"

enum { US = 1000, SCALE = 13 };

struct outcome {
  int in_place;
  int64_t time;
};

static struct outcome run(struct placement *placement, int count, uint32_t scale,
                          int64_t device_time, int64_t in_place_time) {
  struct outcome outcome = {0};
  for (int i = 0; i < count; i++) {
    bool in_place = placement_prefers_in_place(placement, scale);
    int64_t time = in_place ? in_place_time : device_time;
    placement_record(placement, scale, in_place, time);
    outcome.in_place += in_place;
    outcome.time += time;
  }
  return outcome;
}

int main(void) {
  struct placement light = PLACEMENT_INITIALIZER;
  EXPECT_EQ(run(&light, 1, SCALE, 20 * US, 10 * US).in_place, 0);
  EXPECT_EQ(run(&light, 1000, SCALE, 20 * US, 10 * US).in_place, 999);
  // One disturbed run changes nothing, and a larger loop has to prove itself.
  run(&light, 1, SCALE, 20 * US, 3000 * US);
  EXPECT(placement_prefers_in_place(&light, SCALE));
  EXPECT_EQ(run(&light, 10, SCALE + 10, 500 * US, 500 * US).in_place, 0);
  EXPECT_EQ(run(&light, 10, SCALE, 20 * US, 10 * US).in_place, 10);
  // The kernel changes its ways.
  EXPECT_EQ(run(&light, 100, SCALE, 20 * US, 200 * US).in_place, 2);

  struct placement lengthy = PLACEMENT_INITIALIZER;
  EXPECT_EQ(run(&lengthy, 100, SCALE, 400 * US, 390 * US).in_place, 0);

  // Trying again now and then costs a kernel that hammers its maps under 2%.
  struct placement hammering = PLACEMENT_INITIALIZER;
  enum { RUNS = 1000000 };
  struct outcome outcome = run(&hammering, RUNS, SCALE, 20 * US, 5000 * US);
  EXPECT(outcome.in_place > 1 && outcome.time < (int64_t)RUNS * 20 * US / 100 * 102);
  return finish();
}
