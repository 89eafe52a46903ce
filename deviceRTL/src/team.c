// A block's state, and the omp_* routines that ask about threads, regions and teams.
#include "team.h"

DEVICE SHARED uint8_t __ompwave_exec_mode;
DEVICE SHARED uint8_t __ompwave_may_nest;
DEVICE SHARED uint32_t __ompwave_largest_block;
DEVICE struct launch_environment *SHARED __ompwave_launch;
DEVICE SHARED bool __ompwave_is_one_region;
DEVICE SHARED uint8_t __ompwave_parallel_level;
DEVICE SHARED uint32_t __ompwave_outermost_shape;

DEVICE_INLINE bool __ompwave_is_main_thread(void) {
  return !is_spmd() && thread_slot() == main_slot();
}
DEVICE_INLINE uint32_t __ompwave_thread_num(void) {
  return __ompwave_parallel_level ? current_team().thread : 0;
}
DEVICE_INLINE uint32_t __ompwave_team_size(void) {
  return __ompwave_parallel_level ? current_team().size : 1;
}

EXTERN int8_t __kmpc_is_spmd_exec_mode(void) { return is_spmd(); }
EXTERN int32_t __kmpc_global_thread_num(const struct ident *loc) { return (int32_t)thread_slot(); }
EXTERN uint16_t __kmpc_parallel_level(const struct ident *loc, int32_t gtid) {
  return (uint16_t)current_level();
}

EXTERN int omp_get_thread_num(void) { return (int)__ompwave_thread_num(); }
EXTERN int omp_get_num_threads(void) { return (int)__ompwave_team_size(); }
EXTERN int omp_get_thread_limit(void) { return (int)thread_limit(); }
EXTERN int omp_get_level(void) { return (int)current_level(); }
EXTERN int omp_in_parallel(void) { return __ompwave_parallel_level >= OMP_ACTIVE_PARALLEL_LEVEL; }
EXTERN int omp_get_active_level(void) { return omp_in_parallel(); }
EXTERN int omp_get_team_num(void) { return (int)team_id(); }
EXTERN int omp_get_num_teams(void) { return (int)team_count(); }

INLINE struct team ancestor_team(int level) {
  return team_of_shape(level == 1 ? __ompwave_outermost_shape : 1);
}

EXTERN int omp_get_ancestor_thread_num(int level) {
  return (uint32_t)level <= current_level() ? (int)ancestor_team(level).thread : -1;
}

EXTERN int omp_get_team_size(int level) {
  return (uint32_t)level <= current_level() ? (int)ancestor_team(level).size : -1;
}
