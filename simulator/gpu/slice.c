// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Takes the waves of a workgroup in turn.
#include "gpu/slice.h"

#include "gpu/access.h"
#include "gpu/shuffle.h"
#include "gpu/spin.h"
#include "gpu/stale_cache.h"
#include "gpu/wave_run.h"

enum { TURN = 512, SLICE = 32768 }; // in instructions
enum { SHUFFLED_TURNS = 16, SHUFFLED_TURN_BITS = 9 };

static slice_result run_in_order(workgroup *group) {
  for (uint64_t end = group->spin.age + SLICE; group->spin.age < end;) {
    bool awake = false;
    for (wave *each = group->waves; each < group->waves + group->wave_count; each++) {
      if (each->state == WAVE_RUNNING)
        awake |= workgroup_run_wave(group, each, TURN) != ISA_STOP_SLEEP;
      if (workgroup_has_ended(group))
        return SLICE_ENDED;
    }
    if (!awake)
      return SLICE_SLEPT;
  }
  return SLICE_USED;
}

static slice_result run_shuffled(workgroup *group) {
  for (unsigned turns = 1 + shuffle_below(SHUFFLED_TURNS); turns; turns--) {
    unsigned index = shuffle_below(group->wave_count);
    while (group->waves[index].state != WAVE_RUNNING)
      index = (index + 1) % group->wave_count;
    unsigned longest = 2U << shuffle_below(SHUFFLED_TURN_BITS);
    workgroup_run_wave(group, &group->waves[index], 1 + shuffle_below(longest));
    if (workgroup_has_ended(group))
      return SLICE_ENDED;
  }
  return SLICE_USED;
}

slice_result workgroup_run_slice(workgroup *group) {
  access_begin_slice(group->launch);
  slice_result result;
  if (!workgroup_has_ended(group) && spin_is_stuck(group))
    result = SLICE_STUCK;
  else if (workgroup_has_ended(group))
    result = SLICE_ENDED;
  else
    result = machine.seeded ? run_shuffled(group) : run_in_order(group);
  if (machine.stale_caches)
    stale_cache_end_slice(group->launch->gpu, group->unit);
  return result;
}
