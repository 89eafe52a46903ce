// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Memory for the variables that clang takes off a thread's stack because other threads may see
// them. It comes from the first of three tiers that has room: LDS for a team's main thread, the
// pool of state objects, the heap. No tier depends on the order in which variables are freed.
#include "memory/data_sharing.h"

#include "core/environment.h"
#include "core/peers.h"
#include "core/services.h"
#include "core/team.h"
#include "memory/heap.h"
#include "workarounds/indirect_lds.h"
#include "workarounds/kept_lds.h"
#include "workarounds/lds_access.h"

// LDS is handed out in granules, with a bit for each that is in use.
enum { MAIN_GRANULE = 16, MAIN_GRANULES = 32, MAIN_ALIGNMENT = 64 };
static SHARED ALIGN(MAIN_ALIGNMENT)
char main_area[MAIN_GRANULES * MAIN_GRANULE];
static SHARED uint32_t main_in_use;
KEEP_LDS(main_area);

enum { TEAM_GRANULE = 64, TEAM_GRANULES = 64 };
static SHARED ALIGN(TEAM_GRANULE)
char team_area[TEAM_GRANULES * TEAM_GRANULE];
static SHARED uint64_t team_in_use;
KEEP_LDS(team_area);

// OpenMPOpt converts a kernel to SPMD before it finds that a variable is beyond its limit for LDS.
// All threads then ask for that variable, and must get the same one. The flag is volatile because
// the calls that set it are added last.
static volatile SHARED bool in_guard;
static SHARED uint64_t variable_of_team;
DEVICE uint32_t __ompwave_sharing_marker;

DEVICE_INLINE void __ompwave_note_guard(bool is_guarded) {
  if (MAY_BE_SET(__ompwave_sharing_marker) && all_act_as_main_thread())
    in_guard = is_guarded;
}

DEVICE void __ompwave_reset_team_memory(void) {
  __ompwave_note_guard(false);
  if (!is_spmd())
    main_in_use = 0;
  team_in_use = 0;
}

INLINE uint64_t granules_of(size_t offset, size_t size, uint32_t granule) {
  return bits_below((uint32_t)(round_up(size, granule) / granule)) << (offset / granule);
}

DEVICE void *__ompwave_allocate_lds(size_t alignment, size_t size) {
  if (alignment > TEAM_GRANULE || size > sizeof team_area)
    return NULL;
  forbid_spmd_conversion();
  uint32_t count = (uint32_t)(round_up(size, TEAM_GRANULE) / TEAM_GRANULE);
  for (uint64_t in_use = __kmpc_impl_atomic_load(&team_in_use, SCOPE_TEAM);;) {
    size_t offset = (size_t)first_run(~in_use, count, 1) * TEAM_GRANULE;
    if (offset == sizeof team_area)
      return NULL;
    uint64_t wanted = in_use | granules_of(offset, size, TEAM_GRANULE);
    uint64_t seen = __kmpc_impl_atomic_cas(&team_in_use, in_use, wanted, SCOPE_TEAM);
    if (seen == in_use) {
      __kmpc_impl_acquire(SCOPE_TEAM);
      return lds_address(team_area, offset);
    }
    in_use = seen;
  }
}

DEVICE void __ompwave_free_lds(void *pointer, size_t size) {
  ASSERT((size_t)((char *)pointer - (char *)team_area) < sizeof team_area);
  uint64_t granules = granules_of((char *)pointer - (char *)team_area, size, TEAM_GRANULE);
  __kmpc_impl_release(SCOPE_TEAM);
  __kmpc_impl_atomic_and(&team_in_use, ~granules, SCOPE_TEAM);
}

// clang does not pass a variable's alignment, but that divides its size.
static void *allocate_for_main_thread(uint32_t size) {
  uint32_t alignment = size % MAIN_ALIGNMENT ? size & -size : MAIN_ALIGNMENT;
  uint32_t first = first_run(~main_in_use, size / MAIN_GRANULE, alignment / MAIN_GRANULE);
  if (first >= MAIN_GRANULES)
    return NULL;
  size_t offset = (size_t)first * MAIN_GRANULE;
  main_in_use |= (uint32_t)granules_of(offset, size, MAIN_GRANULE);
  return lds_address(main_area, offset);
}

_Static_assert(OMP_STATE_COUNT == 32, "a row of objects has one word of `claimed`");

// A chip with fewer compute units than MAX_SM has several rows for each, and on a larger one they
// share rows.
static uint32_t row_for_wave(void) {
  uint32_t units = __ompwave_device_info.compute_units;
  uint32_t rows_per_unit = units && units < MAX_SM ? MAX_SM / units : 1;
  return (__kmpc_impl_compute_unit() * rows_per_unit + pick_for_wave(rows_per_unit)) % MAX_SM;
}

// STATE_OBJECTS if the row is taken.
static uint32_t claim_object(struct state_pool *pool, uint32_t users) {
  uint32_t row = row_for_wave();
  uint32_t claimed = __kmpc_impl_atomic_load(&pool->claimed[row], SCOPE_DEVICE);
  while (~claimed) {
    uint32_t column = nth_bit(~claimed, pick_for_wave(bit_count(~claimed)));
    claimed = __kmpc_impl_atomic_or(&pool->claimed[row], 1U << column, SCOPE_DEVICE);
    if (!(claimed & 1U << column)) {
      uint32_t object = row * OMP_STATE_COUNT + column;
      __kmpc_impl_acquire(SCOPE_DEVICE); // its last users are done with it
      __kmpc_impl_atomic_store(&pool->users[object], users, SCOPE_DEVICE);
      return object;
    }
  }
  return STATE_OBJECTS;
}

// A whole wave has DS_Slot_Size bytes for each lane, and fewer lanes have more.
static void *allocate_from_pool(uint32_t size) {
  struct state_pool *pool = __ompwave_services.state_pool;
  if (!pool) {
    TELL_HOST(NEEDS_STATE_POOL);
    return NULL;
  }
  lanemask peers = peers_with(size);
  uint32_t object = STATE_OBJECTS;
  if (is_leader(peers) && bit_count(peers) * size <= DS_Worker_Warp_Slot_Size)
    object = claim_object(pool, bit_count(peers));
  __kmpc_impl_sync_lanes(peers);
  object = from_leader(peers, object);
  return object < STATE_OBJECTS ? &pool->objects[object][(size_t)rank_among(peers) * size] : NULL;
}

static void leave_object(struct state_pool *pool, uint32_t object) {
  lanemask peers = peers_with(object);
  __kmpc_impl_sync_lanes(peers);
  if (!is_leader(peers))
    return;
  uint32_t count = bit_count(peers);
  __kmpc_impl_release(SCOPE_DEVICE);
  if (__kmpc_impl_atomic_add(&pool->users[object], -count, SCOPE_DEVICE) != count)
    return;
  __kmpc_impl_fence(SCOPE_DEVICE); // passes on the releases of the users that left earlier
  __kmpc_impl_atomic_and(&pool->claimed[object / OMP_STATE_COUNT],
                         ~(1U << object % OMP_STATE_COUNT), SCOPE_DEVICE);
}

INLINE size_t in_granules(size_t size) {
  return size ? round_up(size, MAIN_GRANULE) : MAIN_GRANULE;
}

INLINE void *allocate_variable(size_t size) {
  void *variable = NULL;
  if (size <= sizeof main_area && is_main_thread())
    variable = allocate_for_main_thread((uint32_t)in_granules(size));
  if (!variable && size <= DS_Worker_Warp_Slot_Size)
    variable = allocate_from_pool((uint32_t)in_granules(size));
  return variable ? variable : allocate_or_stop(size, "a variable that threads may share");
}

// These two are not inlined into the entry points, which OpenMPOpt may inline at every use.
DEVICE NOINLINE void *__ompwave_share(size_t size) {
  show_lds_use(&__ompwave_services, __ompwave_share);
  if (all_act_as_main_thread())
    __ompwave_sharing_marker = 1;
  bool together = all_act_as_main_thread() && !in_guard;
  void *variable = !together || thread_slot() == 0 ? allocate_variable(size) : NULL;
  if (!together)
    return variable;
  __kmpc_impl_barrier(); // the previous one has been read
  if (thread_slot() == 0)
    variable_of_team = (uintptr_t)variable;
  __kmpc_impl_barrier();
  return (void *)load_from_other_thread(&variable_of_team);
}

DEVICE NOINLINE void __ompwave_unshare(char *variable, size_t size) {
  show_lds_use(&__ompwave_services, __ompwave_unshare);
  if (all_act_as_main_thread() && !in_guard) {
    __kmpc_impl_barrier();
    if (thread_slot() != 0)
      return;
  }
  if (__kmpc_impl_is_lds(variable)) {
    size_t offset = variable - (char *)main_area;
    ASSERT(offset < sizeof main_area);
    main_in_use &= ~(uint32_t)granules_of(offset, in_granules(size), MAIN_GRANULE);
    return;
  }
  struct state_pool *pool = __ompwave_services.state_pool;
  uintptr_t offset = (uintptr_t)variable - (uintptr_t)pool - offsetof(struct state_pool, objects);
  if (pool && offset < sizeof pool->objects)
    leave_object(pool, (uint32_t)(offset / DS_Worker_Warp_Slot_Size));
  else
    global_free(variable);
}

EXTERN NOINLINE void *__kmpc_alloc_shared(size_t size) { return __ompwave_share(size); }
EXTERN NOINLINE void __kmpc_free_shared(void *pointer, size_t size) {
  __ompwave_unshare(pointer, size);
}

// In place of __kmpc_free_shared, from passes/repair/recursion.cpp.
EXTERN void __ompwave_free_in_recursion(void *pointer, size_t size) {
  forbid_spmd_conversion();
  if (!__kmpc_impl_is_private(pointer)) // else OpenMPOpt has moved the variable
    __ompwave_unshare(pointer, size);
}
