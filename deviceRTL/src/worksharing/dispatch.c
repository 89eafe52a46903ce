// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Loops that ask for one chunk after another: dynamic, guided, runtime and auto schedules, and
// every loop with an ordered clause. None begins with a barrier, so after `nowait` the threads of a
// team may be any number of loops apart.
//
// The chunks of a dynamic or guided loop are drawn from a counter. A thread leaves such a loop only
// when it has no chunk left, so the team needs the state of its newest loop alone: a thread that is
// in an older one is done. In any other loop a thread has every n-th chunk however late it comes,
// and keeps the loop in its task's record.
#include "worksharing/dispatch.h"

#include "core/peers.h"
#include "core/waiting.h"
#include "sync/barrier.h"
#include "tasks/icv.h"
#include "workarounds/kept_lds.h"
#include "workarounds/lds_access.h"
#include "worksharing/static_loop.h"

// The newest drawn loop. Its bounds are valid for as long as `progress` has its number.
static SHARED uint64_t loop_first, loop_last, loop_chunk;
static SHARED bool loop_is_guided;
KEEP_LDS(loop_first);
KEEP_LDS(loop_last);
KEEP_LDS(loop_chunk);
KEEP_LDS(loop_is_guided);

// That loop's number in the high half, and its next chunk or BEING_SET_UP in the low.
static SHARED uint64_t progress;
#define BEING_SET_UP UINT32_MAX
// In a team of one: its loop is still to be handed out.
#define WHOLE_LOOP_LEFT 1

// The number of the drawn loop that each thread has begun last.
static SHARED struct {
  uint32_t of_slot[MAX_THREADS_PER_TEAM];
} loop_numbers;

// The thread that may run an ordered region, for the length of a chunk. Thread 0 between loops.
static SHARED uint32_t turn;

static const struct range NO_CHUNK = {1, 0};

DEVICE_INLINE void __ompwave_forget_loops(void) { loop_numbers.of_slot[thread_slot()] = 0; }

DEVICE_INLINE void __ompwave_reset_dispatch(void) {
  __ompwave_forget_loops();
  progress = 0;
  turn = 0;
}

INLINE void resolve_runtime_schedule(int32_t *kind, int64_t *chunk) {
  uint32_t icv_kind;
  int icv_chunk;
  omp_get_schedule(&icv_kind, &icv_chunk);
  icv_kind &= ~OMP_SCHED_MONOTONIC;
  *chunk = icv_chunk;
  *kind = icv_kind == OMP_SCHED_DYNAMIC  ? SCHEDULE_DYNAMIC
          : icv_kind == OMP_SCHED_GUIDED ? SCHEDULE_GUIDED
          : icv_chunk                    ? SCHEDULE_STATIC_CHUNKED
                                         : SCHEDULE_STATIC;
}

// Guided chunks come in rounds of one for each thread, and a round takes half of what is left.
static NOINLINE struct range find_chunk(struct range left, uint64_t size, bool is_guided,
                                        uint64_t number, uint32_t threads) {
  struct range chunk;
  if (left.first > left.last)
    return NO_CHUNK;
  if (!size)
    return number < threads && even_part(left, (uint32_t)number, threads, &chunk) ? chunk
                                                                                  : NO_CHUNK;
  while (is_guided) {
    uint64_t guided_size = (left.last - left.first) / (2 * threads);
    if (guided_size <= size)
      break;
    if (number < threads) {
      size = guided_size;
      break;
    }
    left.first += guided_size * threads;
    number -= threads;
  }
  return nth_chunk(left, number, size, &chunk) ? chunk : NO_CHUNK;
}

// Several chunks in a row may go to one thread. That keeps their count within 31 bits, and what
// threads draw after the end within the index.
INLINE uint64_t drawn_chunk_size(struct range all, uint64_t chunk) {
  const uint64_t largest_chunk = INT64_MAX / (2 * MAX_THREADS_PER_TEAM);
  uint64_t least = (all.last - all.first) >> 31;
  while (all.first <= all.last && chunk <= least)
    chunk *= 2;
  return MIN(chunk, largest_chunk);
}

// The first thread to come sets the loop up. No other can be inside the previous one with work to
// find, since this thread found none.
INLINE void begin_drawn_loop(struct range all, uint64_t chunk, bool is_guided) {
  uint64_t number = ++loop_numbers.of_slot[thread_slot()];
  lanemask peers = peers_with((uint32_t)number);
  uint64_t seen = is_leader(peers) ? load_from_other_thread(&progress) : number << 32;
  while ((uint32_t)(seen >> 32) == (uint32_t)(number - 1)) {
    uint64_t before = seen;
    seen = __kmpc_impl_atomic_cas(&progress, before, number << 32 | BEING_SET_UP, SCOPE_TEAM);
    if (seen != before)
      continue;
    __kmpc_impl_acquire(SCOPE_TEAM); // the previous loop's bounds have been read
    __kmpc_impl_atomic_store(&loop_first, all.first, SCOPE_TEAM);
    __kmpc_impl_atomic_store(&loop_last, all.last, SCOPE_TEAM);
    __kmpc_impl_atomic_store(&loop_chunk, drawn_chunk_size(all, chunk), SCOPE_TEAM);
    __kmpc_impl_atomic_store(&loop_is_guided, is_guided, SCOPE_TEAM);
    __kmpc_impl_release(SCOPE_TEAM);
    __kmpc_impl_atomic_store(&progress, number << 32, SCOPE_TEAM);
    break;
  }
  __kmpc_impl_sync_lanes(peers);
}

// Neighbouring lanes get neighbouring chunks. The bounds are read first, and a draw that succeeds
// proves that they were this loop's.
INLINE struct range draw_chunk(uint32_t threads, bool *is_last) {
  uint32_t number = loop_numbers.of_slot[thread_slot()];
  lanemask peers = peers_with(number);
  for (;;) {
    uint64_t seen = from_leader_64(peers, is_leader(peers) ? load_from_other_thread(&progress) : 0);
    if (seen >> 32 != number)
      return NO_CHUNK;
    if ((uint32_t)seen == BEING_SET_UP)
      continue;
    __kmpc_impl_acquire(SCOPE_TEAM);
    struct range all = {__kmpc_impl_atomic_load(&loop_first, SCOPE_TEAM),
                        __kmpc_impl_atomic_load(&loop_last, SCOPE_TEAM)};
    uint64_t size = __kmpc_impl_atomic_load(&loop_chunk, SCOPE_TEAM);
    bool is_guided = __kmpc_impl_atomic_load(&loop_is_guided, SCOPE_TEAM);
    __kmpc_impl_release(SCOPE_TEAM);
    __kmpc_impl_sync_lanes(peers);
    uint64_t first_drawn = seen;
    while (is_leader(peers)) {
      seen = __kmpc_impl_atomic_cas(&progress, first_drawn, first_drawn + bit_count(peers),
                                    SCOPE_TEAM);
      if (seen == first_drawn || seen >> 32 != number)
        break;
      first_drawn = seen;
    }
    seen = from_leader_64(peers, seen);
    if (seen >> 32 != number)
      return NO_CHUNK;
    uint32_t index = (uint32_t)seen + rank_among(peers);
    struct range chunk = {all.first + index * size, 0};
    chunk.last = MIN(chunk.first + size - 1, all.last);
    if (is_guided)
      chunk = find_chunk(all, size, true, index, threads);
    *is_last = chunk.last == all.last;
    return chunk;
  }
}

INLINE struct own_loop *running_own_loop(void) {
  struct task *task = current_task();
  return task && task->loop.is_running ? &task->loop : NULL;
}

INLINE void begin_loop(int32_t schedule, struct range all, int64_t chunk) {
  int32_t kind = schedule & SCHEDULE_KIND_MASK;
  bool is_ordered = kind >= SCHEDULE_STATIC_CHUNKED + SCHEDULE_ORDERED;
  kind -= is_ordered ? SCHEDULE_ORDERED : 0;
  require_known_schedule(schedule & SCHEDULE_KIND_MASK,
                         (kind >= SCHEDULE_STATIC_CHUNKED && kind <= SCHEDULE_AUTO) ||
                             kind == SCHEDULE_STATIC_FOR_SIMD);
  if (kind == SCHEDULE_RUNTIME)
    resolve_runtime_schedule(&kind, &chunk);
  uint64_t size = kind == SCHEDULE_STATIC ? 0 : chunk > 0 ? (uint64_t)chunk : 1;
  bool is_alone = current_team().slots == 1;
  bool is_drawn = !is_ordered && (kind == SCHEDULE_DYNAMIC || kind == SCHEDULE_GUIDED);
  if (!is_drawn || in_nested_region()) {
    // Only a region's implicit task can be nested, and that has its record already.
    struct task *task = is_drawn ? current_task() : __ompwave_own_task();
    task->loop = (struct own_loop){all.first, all.last, is_alone ? 0 : size, .is_running = true};
    return;
  }
  if (running_own_loop()) // it was cancelled
    running_own_loop()->is_running = false;
  if (!is_alone) {
    begin_drawn_loop(all, size, kind == SCHEDULE_GUIDED);
    return;
  }
  loop_first = all.first;
  loop_last = all.last;
  progress = WHOLE_LOOP_LEFT;
}

// The chunk is empty if there are no more.
INLINE struct range next_chunk(bool *is_last) {
  struct team team = current_team();
  struct own_loop *own = running_own_loop();
  if (own) {
    struct range chunk = find_chunk((struct range){own->first, own->last}, own->chunk, false,
                                    own->round++ * team.size + team.thread, team.size);
    own->iteration = chunk.first;
    own->chunk_end = chunk.last;
    own->is_running = chunk.first <= chunk.last;
    *is_last = chunk.last == own->last;
    return chunk;
  }
  *is_last = true;
  if (team.slots != 1)
    return draw_chunk(team.size, is_last);
  // A team of one gets the loop in one piece, since a region in its body would replace the bounds.
  bool is_left = __kmpc_impl_atomic_exchange(&progress, 0, SCOPE_TEAM) == WHOLE_LOOP_LEFT;
  return is_left ? (struct range){loop_first, loop_last} : NO_CHUNK;
}

INLINE void wait_for_turn(struct team team) {
  while (__kmpc_impl_atomic_load(&turn, SCOPE_TEAM) != team.thread)
    __ompwave_wait_for_thread();
  __kmpc_impl_acquire(SCOPE_TEAM);
}

// An iteration need not run its ordered region, so the turn moves on here and not after that.
static void end_ordered_iteration(void) {
  struct team team = current_team();
  if (team.slots == 1)
    return;
  wait_for_turn(team);
  struct own_loop *own = running_own_loop();
  if (own->iteration++ < own->chunk_end)
    return;
  bool comes_round = team.thread + 1 == team.size || own->chunk_end == own->last;
  __kmpc_impl_release(SCOPE_TEAM);
  __kmpc_impl_atomic_store(&turn, comes_round ? 0 : team.thread + 1, SCOPE_TEAM);
}

EXTERN void __kmpc_ordered(const struct ident *loc, int32_t gtid) {
  struct team team = current_team();
  if (team.slots != 1)
    wait_for_turn(team);
}

EXTERN void __kmpc_end_ordered(const struct ident *loc, int32_t gtid) {}

// A loop's state stays until the next one replaces it.
EXTERN void __kmpc_dispatch_deinit(const struct ident *loc, int32_t gtid) {}

#define DEFINE_DISPATCH(suffix, index, step)                                                       \
  DISPATCH_INIT(suffix, index, step) {                                                             \
    struct range all = {(uint64_t)lower, (uint64_t)upper};                                         \
    __ompwave_note_last_iteration(false);                                                          \
    begin_loop(schedule, upper < lower ? NO_CHUNK : all, chunk);                                   \
  }                                                                                                \
  DISPATCH_NEXT(suffix, index, step) {                                                             \
    bool has_last;                                                                                 \
    struct range chunk = next_chunk(&has_last);                                                    \
    if (chunk.first > chunk.last)                                                                  \
      return false;                                                                                \
    if (has_last)                                                                                  \
      __ompwave_note_last_iteration(true);                                                         \
    *lower = (index)chunk.first;                                                                   \
    *upper = (index)chunk.last;                                                                    \
    *is_last = has_last;                                                                           \
    return true;                                                                                   \
  }                                                                                                \
  DISPATCH_FINI(suffix) { end_ordered_iteration(); }
FOR_EACH_INDEX_TYPE(DEFINE_DISPATCH)
