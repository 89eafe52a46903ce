// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// flang's loops, whose bodies are functions. passes/fortran/loops.cpp writes most of them out.
#include "interface.h"
#include "target_common.h"

typedef void body_32(uint32_t iteration, void *record);
typedef void body_64(uint64_t iteration, void *record);

EXTERN int omp_get_thread_num(void);
EXTERN int omp_get_num_threads(void);
EXTERN int omp_get_team_num(void);
EXTERN int omp_get_num_teams(void);

enum sharers { THREADS = 33, TEAMS = 92, THREADS_OF_ALL_TEAMS = 93 }; // as the schedules' numbers

#define BEFORE_FIRST UINT64_MAX
#define PAST_LAST ((uint64_t)INT64_MAX) // no count is larger

// Chunks go round the members in turn.
struct turns {
  uint64_t member, members, chunk;
};

// The member's iteration that follows its iteration `done`.
INLINE uint64_t next_turn(struct turns turns, uint64_t done) {
  if (done == BEFORE_FIRST)
    return turns.member * turns.chunk;
  return done + 1 + ((done + 1) % turns.chunk ? 0 : (turns.members - 1) * turns.chunk);
}

// The same for a thread that shares each chunk of its team.
INLINE uint64_t next_turn_in_team(struct turns teams, struct turns threads, uint64_t done) {
  uint64_t first = next_turn(threads, BEFORE_FIRST);
  if (first >= teams.chunk)
    return PAST_LAST;
  if (done == BEFORE_FIRST)
    return teams.member * teams.chunk + first;
  uint64_t start = done - done % teams.chunk, next = next_turn(threads, done - start);
  return start + (next < teams.chunk ? next : teams.members * teams.chunk + first);
}

// A chunk of 0 is the default: neighbours run neighbouring iterations.
EXTERN __attribute__((always_inline)) uint64_t __ompwave_next_in_chunks(uint64_t done,
                                                                        enum sharers sharers,
                                                                        uint64_t team_chunk,
                                                                        uint64_t thread_chunk) {
  struct turns teams = {0, 1, team_chunk ? team_chunk : 1};
  struct turns threads = {0, 1, thread_chunk ? thread_chunk : 1};
  if (sharers != THREADS)
    teams = (struct turns){omp_get_team_num(), omp_get_num_teams(), teams.chunk};
  if (sharers != TEAMS)
    threads = (struct turns){omp_get_thread_num(), omp_get_num_threads(), threads.chunk};
  if (team_chunk)
    return next_turn_in_team(teams, threads, done);
  return next_turn((struct turns){teams.member * threads.members + threads.member,
                                  teams.members * threads.members, threads.chunk},
                   done);
}

struct loop {
  void *body, *record;
  uint64_t count;
  bool is_wide;
};

INLINE void run_iteration(struct loop loop, uint64_t iteration) {
  if (loop.is_wide)
    ((body_64 *)loop.body)(iteration, loop.record);
  else
    ((body_32 *)loop.body)((uint32_t)iteration, loop.record);
}

INLINE void run(struct loop loop, enum sharers sharers, uint64_t team_chunk,
                uint64_t thread_chunk) {
  for (uint64_t i = BEFORE_FIRST;
       (i = __ompwave_next_in_chunks(i, sharers, team_chunk, thread_chunk)) < loop.count;)
    run_iteration(loop, i);
}

INLINE void run_in_order(const struct ident *loc, struct loop loop, int64_t chunk) {
  enum { ORDERED_IN_CHUNKS = 65 };
  if (loop.count == 0)
    return;
  uint64_t first, last;
  int64_t stride;
  int32_t is_last;
  __kmpc_dispatch_init_8u(loc, 0, ORDERED_IN_CHUNKS, 0, loop.count - 1, 1, chunk ? chunk : 1);
  while (__kmpc_dispatch_next_8u(loc, 0, &is_last, &first, &last, &stride))
    for (uint64_t i = first; i <= last; i++) {
      run_iteration(loop, i);
      __kmpc_dispatch_fini_8u(loc, 0);
    }
  __kmpc_dispatch_deinit(loc, 0);
}

// `threads` is always the team's size. Any grid serves, so it does not matter whether the program
// has promised a thread for each iteration.
#define PARAMETERS(index) const struct ident *loc, void *body, void *record, index count
#define LOOP ((struct loop){body, record, count, sizeof count == 8})
#define DEFINE_LOOPS(suffix, index, step)                                                          \
  EXTERN void __kmpc_for_static_loop_##suffix(PARAMETERS(index), index threads, index chunk,       \
                                              uint8_t has_one_each) {                              \
    run(LOOP, THREADS, 0, chunk);                                                                  \
  }                                                                                                \
  EXTERN void __kmpc_distribute_static_loop_##suffix(PARAMETERS(index), index chunk,               \
                                                     uint8_t has_one_each) {                       \
    run(LOOP, TEAMS, chunk, 0);                                                                    \
  }                                                                                                \
  EXTERN void __kmpc_distribute_for_static_loop_##suffix(PARAMETERS(index), index threads,         \
                                                         index team_chunk, index thread_chunk,     \
                                                         uint8_t has_one_each) {                   \
    run(LOOP, THREADS_OF_ALL_TEAMS, team_chunk, thread_chunk);                                     \
  }                                                                                                \
  EXTERN void __ompwave_ordered_loop_##suffix(PARAMETERS(index), int64_t chunk) {                  \
    run_in_order(loc, LOOP, chunk);                                                                \
  }
FOR_EACH_INDEX_TYPE(DEFINE_LOOPS)
