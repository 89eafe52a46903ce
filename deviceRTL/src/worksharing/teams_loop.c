// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Who runs the iterations of a loop that passes/repair/teams_loop.cpp has mended: all threads of all
// teams, or one thread of each.
#include "core/threads.h"

EXTERN uint64_t __ompwave_league_index(int32_t by_thread) {
  return by_thread ? (uint64_t)team_id() * slot_count() + thread_slot() : team_id();
}

EXTERN uint64_t __ompwave_league_size(int32_t by_thread) {
  return by_thread ? (uint64_t)team_count() * slot_count() : team_count();
}
