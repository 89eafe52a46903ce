// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// flang's loops, whose bodies are functions. passes/fortran/loops.cpp writes most of them out.
#include "interface.h"
#include "target_common.h"

typedef void body_32(uint32_t iteration, void *record);
typedef void body_64(uint64_t iteration, void *record);

EXTERN int omp_get_thread_num(void);
EXTERN int omp_get_team_num(void);
EXTERN int omp_get_num_teams(void);

// Chunks go round the members in turn, and without a size they are single iterations.
struct turns {
  uint64_t member, members, chunk;
};

INLINE struct turns among_threads(uint64_t threads, uint64_t chunk) {
  return (struct turns){(uint64_t)omp_get_thread_num(), threads, chunk ? chunk : 1};
}

INLINE struct turns among_teams(uint64_t chunk) {
  return (struct turns){(uint64_t)omp_get_team_num(), (uint64_t)omp_get_num_teams(),
                        chunk ? chunk : 1};
}

#define ALONE ((struct turns){0, 1, 1})

struct loop {
  void *body, *record;
  bool is_wide;
};

INLINE void run_iteration(struct loop loop, uint64_t iteration) {
  if (loop.is_wide)
    ((body_64 *)loop.body)(iteration, loop.record);
  else
    ((body_32 *)loop.body)((uint32_t)iteration, loop.record);
}

// The threads share each chunk of their team. Any grid serves, so it does not matter whether the
// program has promised a thread for each iteration.
INLINE void run(struct loop loop, uint64_t count, struct turns teams, struct turns threads) {
  for (uint64_t part = teams.member * teams.chunk; part < count;
       part += teams.members * teams.chunk) {
    uint64_t end = MIN(count, part + teams.chunk);
    for (uint64_t first = part + threads.member * threads.chunk; first < end;
         first += threads.members * threads.chunk)
      for (uint64_t i = first; i < MIN(end, first + threads.chunk); i++)
        run_iteration(loop, i);
  }
}

INLINE void run_in_order(const struct ident *loc, struct loop loop, uint64_t count) {
  enum { ORDERED_IN_CHUNKS = 65 };
  if (count == 0)
    return;
  uint64_t first, last;
  int64_t stride;
  int32_t is_last;
  __kmpc_dispatch_init_8u(loc, 0, ORDERED_IN_CHUNKS, 0, count - 1, 1, 1);
  while (__kmpc_dispatch_next_8u(loc, 0, &is_last, &first, &last, &stride))
    for (uint64_t i = first; i <= last; i++) {
      run_iteration(loop, i);
      __kmpc_dispatch_fini_8u(loc, 0);
    }
  __kmpc_dispatch_deinit(loc, 0);
}

#define LOOP(index) const struct ident *loc, void *body, void *record, index count
#define DEFINE_LOOPS(suffix, index, step)                                                          \
  EXTERN void __kmpc_for_static_loop_##suffix(LOOP(index), index threads, index chunk,             \
                                              uint8_t has_one_each) {                              \
    run((struct loop){body, record, sizeof count == 8}, count, (struct turns){0, 1, count},        \
        among_threads(threads, chunk));                                                            \
  }                                                                                                \
  EXTERN void __kmpc_distribute_static_loop_##suffix(LOOP(index), index chunk,                     \
                                                     uint8_t has_one_each) {                       \
    run((struct loop){body, record, sizeof count == 8}, count, among_teams(chunk), ALONE);         \
  }                                                                                                \
  EXTERN void __kmpc_distribute_for_static_loop_##suffix(                                          \
      LOOP(index), index threads, index team_chunk, index thread_chunk, uint8_t has_one_each) {    \
    struct turns in_team = among_threads(threads, thread_chunk);                                   \
    run((struct loop){body, record, sizeof count == 8}, count,                                     \
        among_teams(team_chunk ? (uint64_t)team_chunk : in_team.members * in_team.chunk), in_team); \
  }                                                                                                \
  EXTERN void __ompwave_ordered_loop_##suffix(LOOP(index)) {                                       \
    run_in_order(loc, (struct loop){body, record, sizeof count == 8}, count);                      \
  }
FOR_EACH_INDEX_TYPE(DEFINE_LOOPS)
