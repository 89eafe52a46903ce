// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps the account by which a kernel moves between device memory and pinned host memory.
#include "images/placement.h"

enum {
  SHORT_TIME = 50000, // beyond this, two small copies are not worth the risk
  PROVING_RUNS = 2,
  // Savings absorb a run that the system disturbed, up to this much.
  LARGEST_CREDIT = 10000000,
  // After a loss the kernel stays in device memory until this many times the loss has passed, so
  // that trying again never costs more than that fraction of its time.
  PATIENCE = 64,
};

static bool is_like(const struct placement *placement, uint32_t scale) {
  return scale <= placement->scale + 1;
}

bool placement_prefers_in_place(struct placement *placement, uint32_t scale) {
  pthread_mutex_lock(&placement->lock);
  bool in_place =
      placement->short_runs >= PROVING_RUNS && is_like(placement, scale) && placement->credit >= 0;
  pthread_mutex_unlock(&placement->lock);
  return in_place;
}

static void record_on_device(struct placement *placement, uint32_t scale, int64_t time) {
  if (placement->credit < 0)
    placement->credit += time / PATIENCE + 1;
  if (time > SHORT_TIME) {
    if (is_like(placement, scale))
      placement->short_runs = 0;
    return;
  }
  if (placement->short_runs == 0 || !is_like(placement, scale)) {
    placement->scale = scale;
    placement->short_runs = 0;
    placement->device_time = time;
  }
  if (time < placement->device_time)
    placement->device_time = time;
  placement->short_runs += placement->short_runs < PROVING_RUNS;
}

static void record_in_place(struct placement *placement, int64_t time) {
  bool has_lost = time > placement->device_time;
  // Two losses in a row are no disturbance.
  if (has_lost && placement->has_lost && placement->credit > 0)
    placement->credit = 0;
  placement->has_lost = has_lost;
  placement->credit += placement->device_time - time;
  if (placement->credit > LARGEST_CREDIT)
    placement->credit = LARGEST_CREDIT;
}

void placement_record(struct placement *placement, uint32_t scale, bool in_place, int64_t time) {
  pthread_mutex_lock(&placement->lock);
  if (in_place)
    record_in_place(placement, time);
  else
    record_on_device(placement, scale, time);
  pthread_mutex_unlock(&placement->lock);
}
