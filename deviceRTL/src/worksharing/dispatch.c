// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Loops that ask for one chunk after another: dynamic, guided, runtime and auto schedules, and
// every loop with an ordered clause.
//
// A thread takes its next chunk from a counter, or in a static or ordered loop takes every n-th. A
// team has one such loop at a time, so each begins with a barrier.
#include "core/peers.h"
#include "core/waiting.h"
#include "sync/barrier.h"
#include "tasks/icv.h"
#include "workarounds/kept_lds.h"
#include "worksharing/static_loop.h"

static SHARED uint64_t loop_first, loop_last;
static SHARED uint64_t loop_chunk; // 0 for one part for each thread
static SHARED uint8_t loop_kind;   // dynamic, guided, or static for round-robin
// The next iteration of a dynamic loop, or the number of a guided loop's next chunk.
static SHARED uint64_t loop_next;
KEEP_LDS(loop_first);
KEEP_LDS(loop_last);
KEEP_LDS(loop_chunk);
KEEP_LDS(loop_kind);
KEEP_LDS(loop_next);

// In an ordered loop one thread at a time has the turn, for the length of a chunk.
static SHARED struct {
  uint32_t thread;
  uint64_t number, iterations; // its chunk, and how much of that is done; for that thread alone
} turn;
KEEP_LDS(turn);

static const struct range NO_CHUNK = {1, 0};

INLINE struct range whole_loop(void) { return (struct range){loop_first, loop_last}; }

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

INLINE void begin_loop(int32_t schedule, struct range all, int64_t chunk) {
  if (in_nested_region()) {
    struct task *task = current_task();
    task->loop_first = all.first;
    task->loop_last = all.last;
    return;
  }
  int32_t kind = schedule & SCHEDULE_KIND_MASK;
  bool is_ordered = kind >= SCHEDULE_STATIC_CHUNKED + SCHEDULE_ORDERED;
  kind -= is_ordered ? SCHEDULE_ORDERED : 0;
  if (kind == SCHEDULE_RUNTIME)
    resolve_runtime_schedule(&kind, &chunk);
  struct team team = current_team();
  team_barrier(team.slots);
  if (team.thread == 0) {
    // Every thread adds a chunk to the counter after the end, and that must not overflow.
    const int64_t largest_chunk = INT64_MAX / MAX_THREADS_PER_TEAM;
    loop_first = all.first;
    loop_last = all.last;
    loop_chunk = kind == SCHEDULE_STATIC ? 0 : chunk > 0 ? (uint64_t)MIN(chunk, largest_chunk) : 1;
    bool is_drawn = !is_ordered && (kind == SCHEDULE_DYNAMIC || kind == SCHEDULE_GUIDED);
    loop_kind = is_drawn ? (uint8_t)kind : SCHEDULE_STATIC;
    loop_next = kind == SCHEDULE_DYNAMIC ? all.first : 0;
    if (is_ordered) {
      turn.thread = 0;
      turn.number = 0;
      turn.iterations = 0;
    }
  }
  team_barrier(team.slots);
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

// Advances the counter by `step` for each calling lane. Neighbouring lanes get neighbouring values.
INLINE uint64_t draw(uint64_t step) {
  lanemask lanes = __kmpc_impl_active_lanes();
  uint64_t base = 0;
  if (is_leader(lanes))
    base = __kmpc_impl_atomic_add(&loop_next, bit_count(lanes) * step, SCOPE_TEAM);
  return from_leader_64(lanes, base) + rank_among(lanes) * step;
}

// `round` counts the chunks that this thread has had. The chunk is empty if there are no more.
INLINE struct range next_chunk(uint64_t round, bool *is_last) {
  *is_last = true;
  if (in_nested_region()) {
    const struct task *task = current_task();
    return round ? NO_CHUNK : (struct range){task->loop_first, task->loop_last};
  }
  // A team of one gets the loop in one piece, since a region in its body would replace the state.
  struct team team = current_team();
  if (team.slots == 1)
    return round ? NO_CHUNK : whole_loop();
  struct range chunk;
  if (loop_kind == SCHEDULE_DYNAMIC) {
    chunk.first = draw(loop_chunk);
    chunk.last = MIN(chunk.first + loop_chunk - 1, loop_last);
  } else {
    bool is_guided = loop_kind == SCHEDULE_GUIDED;
    uint64_t number = is_guided ? draw(1) : round * team.size + team.thread;
    chunk = find_chunk(whole_loop(), loop_chunk, is_guided, number, team.size);
  }
  *is_last = chunk.last == loop_last;
  return chunk;
}

INLINE void wait_for_turn(struct team team) {
  while (__kmpc_impl_atomic_load(&turn.thread, SCOPE_TEAM) != team.thread)
    __ompwave_wait_for_thread();
  __kmpc_impl_acquire(SCOPE_TEAM);
}

// An iteration need not run its ordered region, so the turn moves on here and not after that.
static void end_ordered_iteration(void) {
  struct team team = current_team();
  if (team.slots == 1)
    return;
  wait_for_turn(team);
  struct range chunk = find_chunk(whole_loop(), loop_chunk, false, turn.number, team.size);
  if (turn.iterations++ < chunk.last - chunk.first)
    return;
  turn.iterations = 0;
  turn.number++;
  __kmpc_impl_release(SCOPE_TEAM);
  __kmpc_impl_atomic_store(&turn.thread, team.thread + 1 < team.size ? team.thread + 1 : 0,
                           SCOPE_TEAM);
}

EXTERN void __kmpc_ordered(const struct ident *loc, int32_t gtid) {
  struct team team = current_team();
  if (team.slots != 1)
    wait_for_turn(team);
}

EXTERN void __kmpc_end_ordered(const struct ident *loc, int32_t gtid) {}

// A loop's state stays until the next one replaces it.
EXTERN void __kmpc_dispatch_deinit(const struct ident *loc, int32_t gtid) {}

// clang sets a thread's `*stride` to 1 before the loop and never reads it, so it counts the rounds.
#define DEFINE_DISPATCH(suffix, index, step)                                                       \
  DISPATCH_INIT(suffix, index, step) {                                                             \
    struct range all = {(uint64_t)lower, (uint64_t)upper};                                         \
    begin_loop(schedule, upper < lower ? NO_CHUNK : all, chunk);                                   \
  }                                                                                                \
  DISPATCH_NEXT(suffix, index, step) {                                                             \
    bool has_last;                                                                                 \
    index round = (index)(*stride) - 1;                                                            \
    struct range chunk = next_chunk((uint64_t)round, &has_last);                                   \
    if (chunk.first > chunk.last) {                                                                \
      __ompwave_note_last_iteration(*is_last);                                                     \
      return false;                                                                                \
    }                                                                                              \
    *lower = (index)chunk.first;                                                                   \
    *upper = (index)chunk.last;                                                                    \
    *stride = (step)((uint64_t)round + 2);                                                         \
    *is_last = has_last;                                                                           \
    return true;                                                                                   \
  }                                                                                                \
  DISPATCH_FINI(suffix) { end_ordered_iteration(); }
FOR_EACH_INDEX_TYPE(DEFINE_DISPATCH)
