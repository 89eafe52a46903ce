// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reductions whose types the passes have seen. A thread's values are one block of words, which has
// no destructor and can stay in registers. The order of combining depends on the grid alone.
#include "core/bits.h"
#include "sync/barrier.h"
#include "workarounds/inlining.h"
#include "workarounds/kept_lds.h"
#include "worksharing/team_records.h"
#include "worksharing/typed_values.h"

static SHARED struct {
  word of_wave[DS_Max_Warp_Number][MOST_WORDS_IN_TEAM_REDUCTION];
} posted_in_team;
KEEP_LDS(posted_in_team);

// In place of __kmpc_nvptx_parallel_reduce_nowait_v2. True for the thread that has the result.
EXTERN_INLINE int32_t __ompwave_reduce_in_team(word *own, word *other, uint32_t words,
                                               combiner *combine) {
  if (in_nested_region())
    return true;
  struct values values = {own, other, words, combine};
  struct team team = current_team();
  __kmpc_impl_lanemask_t lanes = team.slots == ALL_SLOTS
                                     ? __kmpc_impl_all_lanes
                                     : bits_below(team.slots - wave_id() * WARPSIZE);
  uint32_t waves = combine_each_wave(values, lanes, team.size, 1);
  if (waves > 1) {
    team_barrier(team.slots); // an earlier reduction has been read
    post(values, posted_in_team.of_wave[0]);
    team_barrier(team.slots);
    if (team.thread == 0)
      combine_posted(values, posted_in_team.of_wave[0], waves);
  }
  return team.thread == 0;
}

INLINE bool leave_words(struct values values, struct launch_environment *launch, uint32_t count) {
  word *records = launch->reduction_buffer;
  uint32_t record = team_id();
  if (record >= count) {
    record = wait_for_shared_record(launch, count);
    combine_from(values, records + (size_t)record * values.words);
  }
  copy_words(records + (size_t)record * values.words, values.own, values.words);
  return count_in(team_counter(launch), team_count());
}

// In place of __kmpc_nvptx_teams_reduce_nowait_v2, where all threads of the block call it. One slot
// of each group of `lanes` counts: see flat_loop.c. `posted` has one more word, at its start. It
// uses none of the team's state.
EXTERN_INLINE int32_t __ompwave_reduce_in_grid(word *own, word *other, uint32_t words,
                                               combiner *combine, LDS word *posted,
                                               struct launch_environment *launch,
                                               uint32_t promised_records, uint32_t lanes) {
  struct values values = {own, other, words, combine};
  uint32_t count = lanes == 1 ? slot_count() : lanes == slot_count() ? 1 : slot_count() & -lanes;
  // The last team goes round again with the records, so that there is one copy of the tree.
#pragma nounroll
  for (bool is_done = team_count() == 1;; is_done = true, lanes = 1) {
    uint32_t waves = combine_each_wave(values, __kmpc_impl_all_lanes, count, lanes);
    if (waves > 1) {
      post(values, posted + 1);
      __kmpc_impl_lds_barrier();
      if (thread_slot() == 0)
        combine_posted(values, posted + 1, waves);
    }
    if (is_done)
      return thread_slot() == 0;
    uint32_t records = MIN(team_count(), record_count(promised_records));
    if (thread_slot() == 0)
      *posted = leave_words(values, launch, records);
    __kmpc_impl_aligned_barrier();
    if (!*posted)
      return false;
    const word *buffer = launch->reduction_buffer;
    count = MIN(records, slot_count());
    if (thread_slot() < count)
      copy_words(own, buffer + thread_slot() * words, words);
#pragma unroll 4
    for (uint32_t record = thread_slot() + count; record < records; record += count)
      combine_from(values, buffer + (size_t)record * words);
  }
}
