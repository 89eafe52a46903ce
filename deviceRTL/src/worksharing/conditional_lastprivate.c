// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds the last value of a conditional lastprivate variable, for
// passes/repair/conditional_lastprivate.cpp.
#include "core/stop.h"
#include "sync/barrier.h"
#include "workarounds/kept_lds.h"
#include "workarounds/lds_access.h"

enum { VALUE_WORDS = 2 };
static SHARED struct {
  uint64_t inverse_mark; // the least is the latest
  uint64_t value[VALUE_WORDS];
} latest;
KEEP_LDS(latest);

// Each thread of the team brings the last value that it assigned, with a mark that grows with the
// iteration, or 0 if it assigned none. All leave with the highest mark and its value.
EXTERN uint64_t __ompwave_take_latest(uint64_t mark, void *value, size_t size) {
  ASSERT(size <= sizeof latest.value);
  struct team team = current_team();
  if (team.slots == 1)
    return mark;
  if (team.thread == 0)
    __kmpc_impl_atomic_store(&latest.inverse_mark, UINT64_MAX, SCOPE_TEAM);
  team_barrier(team.slots);
  if (mark)
    __kmpc_impl_atomic_min(&latest.inverse_mark, ~mark, SCOPE_TEAM);
  team_barrier(team.slots);
  uint64_t highest = ~load_from_other_thread(&latest.inverse_mark);
  uint64_t words[VALUE_WORDS] = {0};
  if (mark && mark == highest) {
    __builtin_memcpy(words, value, size);
    for (int i = 0; i < VALUE_WORDS; i++)
      __kmpc_impl_atomic_store(&latest.value[i], words[i], SCOPE_TEAM);
  }
  team_barrier(team.slots);
  for (int i = 0; i < VALUE_WORDS; i++)
    words[i] = load_from_other_thread(&latest.value[i]);
  __builtin_memcpy(value, words, size);
  return highest;
}
