// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A team's buffer, and the one in which passes/repair/scan.cpp keeps a value for each iteration.
#include "worksharing/team_buffer.h"

#include "core/team.h"
#include "memory/data_sharing.h"
#include "sync/barrier.h"
#include "workarounds/kept_lds.h"
#include "workarounds/lds_access.h"
#include "workarounds/spmd_conversion.h"

static SHARED uint64_t posted_buffer;
KEEP_LDS(posted_buffer);

DEVICE void *__ompwave_allocate_for_team(uint32_t slots, size_t size) {
  forbid_spmd_conversion();
  if (slots == 1)
    return __ompwave_share(size);
  team_barrier(slots); // the previous one has been read
  if (thread_slot() == 0)
    posted_buffer = (uintptr_t)__ompwave_share(size);
  team_barrier(slots);
  return (void *)load_from_other_thread(&posted_buffer);
}

DEVICE void __ompwave_free_for_team(uint32_t slots, void *buffer, size_t size) {
  team_barrier(slots);
  if (slots == 1 || thread_slot() == 0)
    __ompwave_unshare(buffer, size);
}

// Element -1 holds the value of the original.
EXTERN void *__ompwave_begin_scan(const void *original, uint64_t count, uint64_t size) {
  struct team team = current_team();
  char *buffer = __ompwave_allocate_for_team(team.slots, (count + 1) * size);
  if (team.thread == 0)
    __builtin_memcpy(buffer, original, size);
  return buffer + size;
}

EXTERN void __ompwave_end_scan(char *elements, uint64_t count, uint64_t size) {
  __ompwave_free_for_team(current_team().slots, elements - size, (count + 1) * size);
}
