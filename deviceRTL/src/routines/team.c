// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The omp_* routines that ask about threads, regions and teams.
#include "core/team.h"

EXTERN int omp_get_thread_num(void) { return (int)thread_number(); }
EXTERN int omp_get_num_threads(void) { return (int)team_size(); }
EXTERN int omp_get_thread_limit(void) { return (int)thread_limit(); }
EXTERN int omp_get_level(void) { return (int)current_level(); }
EXTERN int omp_in_parallel(void) { return __ompwave_parallel_level >= OMP_ACTIVE_PARALLEL_LEVEL; }
EXTERN int omp_get_active_level(void) { return omp_in_parallel(); }
EXTERN int omp_get_team_num(void) { return (int)team_id(); }
EXTERN int omp_get_num_teams(void) { return (int)team_count(); }

INLINE struct team ancestor_team(int level) {
  return team_in_slots(level == 1 ? __ompwave_outermost_slots : 1);
}

EXTERN int omp_get_ancestor_thread_num(int level) {
  return (uint32_t)level <= current_level() ? (int)ancestor_team(level).thread : -1;
}

EXTERN int omp_get_team_size(int level) {
  return (uint32_t)level <= current_level() ? (int)ancestor_team(level).size : -1;
}
