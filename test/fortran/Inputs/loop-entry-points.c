// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Calls each of flang's entry points for loops, with chunks, and a Fortran function from a kernel.
#include <omp.h>
#include <stdint.h>

enum { COUNT = 61, TEAMS = 3, THREADS = 4 };

#pragma omp begin declare target
int fortran_code(int team, int thread);

int c_twice(int x) { return 2 * x; }

// An iteration that ran twice would have more than its owner's code.
static void body_32(uint32_t i, int *owners) {
  __atomic_fetch_add(&owners[i], fortran_code(omp_get_team_num(), omp_get_thread_num()),
                     __ATOMIC_RELAXED);
}
static void body_64(uint64_t i, int *owners) { body_32((uint32_t)i, owners); }
#pragma omp end declare target

#define EACH_TYPE(X)                                                                               \
  X(4, int32_t, body_32) X(4u, uint32_t, body_32) X(8, int64_t, body_64) X(8u, uint64_t, body_64)

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier)
#define DECLARE(suffix, index, body)                                                               \
  void __kmpc_for_static_loop_##suffix(void *, void *, int *, index, index, index, uint8_t);       \
  void __kmpc_distribute_static_loop_##suffix(void *, void *, int *, index, index, uint8_t);       \
  void __kmpc_distribute_for_static_loop_##suffix(void *, void *, int *, index, index, index,      \
                                                  index, uint8_t);
#pragma omp begin declare target device_type(nohost)
EACH_TYPE(DECLARE)
#pragma omp end declare target
// NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier)

#if defined(__AMDGCN__) || defined(__NVPTX__)
#define CALL(suffix, index, body)                                                                  \
  if (omp_get_team_num() == 0)                                                                     \
    __kmpc_for_static_loop_##suffix(0, body, row[0], COUNT, THREADS, of_threads, 0);               \
  if (omp_get_thread_num() == 0)                                                                   \
    __kmpc_distribute_static_loop_##suffix(0, body, row[1], COUNT, of_teams, 0);                   \
  __kmpc_distribute_for_static_loop_##suffix(0, body, row[2], COUNT, THREADS, of_teams,            \
                                             of_threads, 0);                                       \
  row += 3;
#else // the host has no such functions, and its version never runs
#define CALL(suffix, index, body) body(of_teams + of_threads, *row);
#endif

static void run_loops(int (*row)[COUNT], int of_teams, int of_threads) { EACH_TYPE(CALL) }

int count_misplaced(int of_teams, int of_threads) {
  int owners[4 * 3][COUNT] = {0};
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS)
#pragma omp parallel
  run_loops(owners, of_teams, of_threads);
  int thread_chunk = of_threads ? of_threads : 1;
  int part = of_teams ? of_teams : THREADS * thread_chunk, misplaced = 0;
  for (int row = 0; row < 4 * 3; row += 3)
    for (int i = 0; i < COUNT; i++) {
      misplaced += owners[row][i] != fortran_code(0, i / thread_chunk % THREADS);
      misplaced += owners[row + 1][i] != fortran_code(i / (of_teams ? of_teams : 1) % TEAMS, 0);
      misplaced +=
          owners[row + 2][i] != fortran_code(i / part % TEAMS, i % part / thread_chunk % THREADS);
    }
  return misplaced;
}
