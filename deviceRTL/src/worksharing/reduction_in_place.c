// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reductions whose values cannot be moved as bytes, for passes/repair/reductions.cpp.
#include "core/bits.h"
#include "core/team.h"
#include "sync/barrier.h"
#include "workarounds/spmd_conversion.h"
#include "worksharing/reduction.h"
#include "worksharing/team_buffer.h"
#include "worksharing/team_records.h"

// In a kernel that clang made SPMD every thread has a copy of the team's variables, and in any
// other only the main thread.
INLINE bool all_have_team_copies(void) {
  forbid_spmd_conversion();
  return is_spmd();
}

// The lists and the copies are where all threads can reach them. True for the one with the result.
EXTERN int32_t __ompwave_combine_in_memory(void **list, void (*combine)(void **into, void **from),
                                           int32_t is_for_teams) {
  struct team team =
      is_for_teams ? team_in_slots(all_have_team_copies() ? ALL_SLOTS : 1) : current_team();
  if (team.size == 1)
    return true;
  size_t bytes = team.size * sizeof list;
  void ***lists = __ompwave_allocate_for_team(team.slots, bytes);
  lists[team.thread] = list;
  for (uint32_t distance = 1U << last_bit(team.size - 1); distance; distance /= 2) {
    team_barrier(team.slots);
    if (team.thread < distance && team.thread + distance < team.size)
      combine(list, lists[team.thread + distance]);
  }
  __ompwave_free_for_team(team.slots, (void *)lists, bytes);
  return team.thread == 0;
}

EXTERN int32_t __ompwave_combine_in_block(void **list, shuffle_function *shuffle) {
  if (!all_have_team_copies())
    return true;
  __kmpc_impl_lds_barrier();
  __ompwave_combine_slots(list, shuffle, slot_count(), true);
  return thread_slot() == 0;
}

// One thread of each team calls these two. GPUs start teams in order.
EXTERN void __ompwave_await_turn(void) {
  while (__kmpc_impl_atomic_load(team_counter(__ompwave_launch), SCOPE_DEVICE) != team_id())
    __kmpc_impl_pause();
  __kmpc_impl_acquire(SCOPE_DEVICE);
}

EXTERN void __ompwave_pass_turn(void) {
  __kmpc_impl_release(SCOPE_DEVICE);
  __kmpc_impl_atomic_store(team_counter(__ompwave_launch), (team_id() + 1) % team_count(),
                           SCOPE_DEVICE);
}
