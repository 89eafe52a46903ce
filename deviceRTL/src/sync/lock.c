// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Critical sections, and simple and nestable locks.
#include "sync/lock.h"

#include "core/peers.h"
#include "core/stop.h"
#include "core/team.h"
#include "core/waiting.h"
#include "workarounds/spmd_conversion.h"

// clang lets the lanes of a wave into a critical section one by one, so a thread waits here only
// for other waves.
INLINE void enter_section(uint32_t *word, enum scope scope) {
  while (scope == SCOPE_TEAM ? __kmpc_impl_atomic_exchange(word, 1, SCOPE_TEAM)
                             : __kmpc_impl_atomic_exchange(word, 1, SCOPE_DEVICE))
    __kmpc_impl_pause();
  __kmpc_impl_acquire(scope);
}

// A team first takes a lock of its own in LDS for each name. That is all that OpenMP asks for, and
// all that a launch of one team does. Since programs count on it anyway, teams exclude each other
// too, through the word in global memory that clang makes for the name.
enum { TEAM_SECTIONS = 8 };
static SHARED struct {
  uint32_t name[TEAM_SECTIONS]; // the low half of its address, made odd; 0 if the entry is free
  uint32_t taken[TEAM_SECTIONS];
} sections;

DEVICE_INLINE void __ompwave_reset_criticals(void) {
#pragma unroll
  for (int i = 0; i < TEAM_SECTIONS; i++)
    sections.name[i] = sections.taken[i] = 0;
}

// Null if other names have filled the table.
INLINE uint32_t *team_word(const uint32_t *name) {
  uint32_t key = (uint32_t)(uintptr_t)name | 1;
#pragma nounroll
  for (int i = 0; i < TEAM_SECTIONS; i++) {
    uint32_t found = __kmpc_impl_atomic_cas(&sections.name[i], 0, key, SCOPE_TEAM);
    if (found == 0 || found == key)
      return (uint32_t *)&sections.taken[i];
  }
  return NULL;
}

EXTERN void __kmpc_critical(const struct ident *loc, int32_t gtid, uint32_t *name) {
  uint32_t *word = team_word(name);
  if (word)
    enter_section(word, SCOPE_TEAM);
  if (!word || team_count() > 1)
    enter_section(name, SCOPE_DEVICE);
}

EXTERN void __kmpc_critical_with_hint(const struct ident *loc, int32_t gtid, uint32_t *name,
                                      uint32_t hint) {
  __kmpc_critical(loc, gtid, name);
}

EXTERN void __kmpc_end_critical(const struct ident *loc, int32_t gtid, uint32_t *name) {
  uint32_t *word = team_word(name);
  if (!word || team_count() > 1) {
    __kmpc_impl_release(SCOPE_DEVICE);
    __kmpc_impl_atomic_store(name, 0, SCOPE_DEVICE);
  }
  if (word) {
    __kmpc_impl_release(SCOPE_TEAM);
    __kmpc_impl_atomic_store(word, 0, SCOPE_TEAM);
  }
}

// For passes/lower/critical.cpp: the lanes hold the lock together, and take turns.
EXTERN uint32_t __ompwave_rank_among(lanemask lanes) { return rank_among(lanes); }

EXTERN void __ompwave_lock_for_lanes(uint32_t *name, lanemask lanes) {
  if (is_leader(lanes))
    __kmpc_critical(NULL, 0, name);
  __kmpc_impl_sync_lanes(lanes);
}

EXTERN void __ompwave_unlock_for_lanes(uint32_t *name, lanemask lanes) {
  if (is_leader(lanes))
    __kmpc_end_critical(NULL, 0, name);
  // Lanes that poll under `critical` must give way to others of their wave while the lock is free.
  if (LANES_ADVANCE_INDEPENDENTLY) {
    __kmpc_impl_sync_lanes(lanes);
    __kmpc_impl_pause();
  }
}

// omp_lock_t and omp_nest_lock_t are 64 bits, and 0 when free. A nestable lock holds its owner,
// with the number of times that it is set in the low bits.
typedef uint64_t lock_word;
enum { MOST_SETS = 0xffff };

INLINE enum scope scope_of(const lock_word *lock) {
  return __kmpc_impl_is_lds(lock) ? SCOPE_TEAM : SCOPE_DEVICE;
}

// A lock that no other thread sees may be on the stack, where atomics do not work.
static lock_word read_lock(lock_word *lock) {
  forbid_spmd_conversion();
  return __kmpc_impl_is_private(lock) ? *lock : __kmpc_impl_atomic_load(lock, SCOPE_DEVICE);
}

static void write_lock(lock_word *lock, lock_word value) {
  forbid_spmd_conversion();
  if (__kmpc_impl_is_private(lock))
    *lock = value;
  else
    __kmpc_impl_atomic_store(lock, value, SCOPE_DEVICE);
}

static bool take_lock(lock_word *lock, lock_word value) {
  if (read_lock(lock))
    return false;
  if (__kmpc_impl_is_private(lock))
    *lock = value;
  else if (__kmpc_impl_atomic_cas(lock, 0, value, SCOPE_DEVICE))
    return false;
  __kmpc_impl_acquire(scope_of(lock));
  return true;
}

// The caller may well try again until it succeeds, and then it is waiting too.
static bool test_lock(lock_word *lock, lock_word value) {
  bool taken = take_lock(lock, value);
  if (!taken && thread_per_wave())
    __ompwave_wait_for_thread();
  return taken;
}

EXTERN void omp_init_lock(lock_word *lock) { *lock = 0; }
EXTERN void omp_init_lock_with_hint(lock_word *lock, int hint) { omp_init_lock(lock); }
EXTERN void omp_destroy_lock(lock_word *lock) {}
EXTERN int omp_test_lock(lock_word *lock) { return test_lock(lock, 1); }

EXTERN void omp_set_lock(lock_word *lock) {
  while (!take_lock(lock, 1))
    __ompwave_wait_for_thread();
}

EXTERN void omp_unset_lock(lock_word *lock) {
  __kmpc_impl_release(scope_of(lock));
  write_lock(lock, 0);
}

// A task owns a nestable lock. Those of one slot run on one stack, so their depth tells them apart.
static lock_word current_owner(void) {
  uint32_t depth = current_level();
  for (const struct task *task = current_task(); task; task = task->outer)
    depth += task->is_explicit;
  uint64_t slot = (uint64_t)team_id() * MAX_THREADS_PER_TEAM + thread_slot();
  return (slot << 7 | depth % 128) << 16;
}

// The new count, or 0 if `owner` does not hold the lock.
static int set_again(lock_word *lock, lock_word owner) {
  lock_word value = read_lock(lock);
  if (!value || (value & ~(lock_word)MOST_SETS) != owner)
    return 0;
  if ((value & MOST_SETS) == MOST_SETS)
    __ompwave_stop("a nestable lock was set more than 65535 times over");
  write_lock(lock, value + 1);
  return (int)(value & MOST_SETS) + 1;
}

EXTERN void omp_init_nest_lock(lock_word *lock) { omp_init_lock(lock); }
EXTERN void omp_init_nest_lock_with_hint(lock_word *lock, int hint) { omp_init_lock(lock); }
EXTERN void omp_destroy_nest_lock(lock_word *lock) {}

EXTERN int omp_test_nest_lock(lock_word *lock) {
  lock_word owner = current_owner();
  int count = set_again(lock, owner);
  return count ? count : test_lock(lock, owner | 1);
}

EXTERN void omp_set_nest_lock(lock_word *lock) {
  lock_word owner = current_owner();
  if (!set_again(lock, owner))
    while (!take_lock(lock, owner | 1))
      __ompwave_wait_for_thread();
}

EXTERN void omp_unset_nest_lock(lock_word *lock) {
  lock_word value = read_lock(lock);
  if ((value & MOST_SETS) > 1)
    write_lock(lock, value - 1);
  else
    omp_unset_lock(lock);
}
