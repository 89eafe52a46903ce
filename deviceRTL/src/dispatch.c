// Loops that ask for one chunk after another: dynamic, guided, runtime and auto schedules, and
// every loop with an ordered clause.
//
// Each schedule numbers its chunks. A thread takes the next number from a counter, or in a static
// or ordered loop takes every n-th. A team has one such loop at a time, so each begins with a
// barrier.
#include "barrier.h"
#include "kept_lds.h"
#include "loop.h"
#include "peers.h"

static SHARED struct {
  uint64_t first, last;
  uint64_t chunk_size; // 0 for one part for each thread
  uint64_t next_number;
  bool is_round_robin, is_guided;
} loop;
KEEP_LDS(loop);

// In an ordered loop one thread at a time has the turn, for the length of a chunk.
static SHARED struct {
  uint32_t thread;
  uint64_t number, iterations; // its chunk, and how much of that is done; for that thread alone
} turn;
KEEP_LDS(turn);

INLINE struct range whole_loop(void) { return (struct range){loop.first, loop.last}; }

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
    struct task *task = (struct task *)__ompwave_current_task();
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
  team_barrier(team.shape);
  if (team.thread == 0) {
    loop.first = all.first;
    loop.last = all.last;
    loop.chunk_size = kind == SCHEDULE_STATIC ? 0 : chunk > 0 ? (uint64_t)chunk : 1;
    loop.is_guided = kind == SCHEDULE_GUIDED;
    loop.is_round_robin = is_ordered || (kind != SCHEDULE_DYNAMIC && kind != SCHEDULE_GUIDED);
    loop.next_number = 0;
    turn.thread = 0;
    turn.number = 0;
    turn.iterations = 0;
  }
  team_barrier(team.shape);
}

// Guided chunks come in rounds of one for each thread, and a round takes half of what is left.
INLINE bool find_chunk(uint64_t number, uint32_t threads, struct range *chunk) {
  struct range left = whole_loop();
  if (!loop.chunk_size)
    return number < threads && even_part(left, (uint32_t)number, threads, chunk);
  while (loop.is_guided) {
    uint64_t size = (left.last - left.first) / (2 * threads);
    if (size <= loop.chunk_size)
      break;
    if (number < threads)
      return nth_chunk(left, number, size, chunk);
    left.first += size * threads;
    number -= threads;
  }
  return nth_chunk(left, number, loop.chunk_size, chunk);
}

// Neighbouring lanes get neighbouring chunks.
INLINE uint64_t draw_number(void) {
  lanemask lanes = __kmpc_impl_active_lanes();
  uint64_t base = 0;
  if (is_leader(lanes))
    base = __kmpc_impl_atomic_add(&loop.next_number, bit_count(lanes), SCOPE_TEAM);
  return from_leader_64(lanes, base) + rank_among(lanes);
}

// `round` counts the chunks that this thread has had. A team of one gets the loop in one piece.
INLINE bool next_chunk(uint64_t round, struct range *chunk, bool *is_last) {
  struct team team = current_team();
  if (team.shape == 1) {
    const struct task *task = __ompwave_current_task();
    *chunk = in_nested_region() ? (struct range){task->loop_first, task->loop_last} : whole_loop();
    *is_last = true;
    return round == 0 && chunk->first <= chunk->last;
  }
  uint64_t number = loop.is_round_robin ? round * team.size + team.thread : draw_number();
  bool found = loop.first <= loop.last && find_chunk(number, team.size, chunk);
  *is_last = found && chunk->last == loop.last;
  return found;
}

INLINE void wait_for_turn(struct team team) {
  while (__kmpc_impl_atomic_load(&turn.thread, SCOPE_TEAM) != team.thread)
    __ompwave_wait_for_thread();
  __kmpc_impl_acquire(SCOPE_TEAM);
}

// An iteration need not run its ordered region, so the turn moves on here and not after that.
static void end_ordered_iteration(void) {
  struct team team = current_team();
  if (team.shape == 1)
    return;
  wait_for_turn(team);
  struct range chunk = {0, 0};
  find_chunk(turn.number, team.size, &chunk);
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
  if (team.shape != 1)
    wait_for_turn(team);
}

EXTERN void __kmpc_end_ordered(const struct ident *loc, int32_t gtid) {}

// A loop's state stays until the next one replaces it.
EXTERN void __kmpc_dispatch_deinit(const struct ident *loc, int32_t gtid) {}

// clang sets a thread's `*stride` to 1 before the loop and never reads it, so it counts the rounds.
#define DEFINE_DISPATCH(suffix, index, step)                                                       \
  DISPATCH_INIT(suffix, index, step) {                                                             \
    struct range all = {(uint64_t)lower, (uint64_t)upper};                                         \
    begin_loop(schedule, upper < lower ? (struct range){1, 0} : all, chunk);                       \
  }                                                                                                \
  DISPATCH_NEXT(suffix, index, step) {                                                             \
    struct range chunk;                                                                            \
    bool has_last;                                                                                 \
    index round = (index)(*stride) - 1;                                                            \
    if (!next_chunk((uint64_t)round, &chunk, &has_last)) {                                         \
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
