// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The omp_* routines that ask about the device as a whole.
#include "core/environment.h"
#include "workarounds/spmd_conversion.h"

EXTERN int omp_is_initial_device(void) { return false; }
EXTERN int omp_get_device_num(void) { return (int)__omp_rtl_device_environment.device_number; }
EXTERN int omp_get_num_devices(void) { return (int)__omp_rtl_device_environment.device_count; }
EXTERN int omp_get_initial_device(void) { return omp_get_num_devices(); }
EXTERN int omp_get_num_procs(void) {
  return (int)__omp_rtl_device_environment.hardware_parallelism;
}
EXTERN int omp_get_cancellation(void) { return (int)__ompwave_device_info.cancellation; }

EXTERN double omp_get_wtick(void) {
  return 1.0 / (double)__kmpc_impl_clock_frequency(__omp_rtl_device_environment.clock_frequency);
}

EXTERN double __ompwave_get_wtime(void) {
  forbid_spmd_conversion(); // each wave would read another time
  return (double)__kmpc_impl_clock() * omp_get_wtick();
}

EXTERN double omp_get_wtime(void) { return __ompwave_get_wtime(); }

// A kernel cannot start teams, so on a device these two ICVs only read back.
EXTERN int omp_get_max_teams(void) { return (int)__ompwave_device_info.max_teams; }
EXTERN void omp_set_num_teams(int count) {
  if (count > 0)
    __ompwave_device_info.max_teams = (uint32_t)count;
}

EXTERN int omp_get_teams_thread_limit(void) {
  return (int)__ompwave_device_info.teams_thread_limit;
}
EXTERN void omp_set_teams_thread_limit(int limit) {
  if (limit > 0)
    __ompwave_device_info.teams_thread_limit = (uint32_t)limit;
}

// The place list is empty, so threads are not bound and proc_bind has no effect.
EXTERN int omp_get_proc_bind(void) { return false; }
EXTERN int omp_get_num_places(void) { return 0; }
EXTERN int omp_get_place_num(void) { return -1; }
EXTERN int omp_get_place_num_procs(int place) { return 0; }
EXTERN void omp_get_place_proc_ids(int place, int *ids) {}
EXTERN int omp_get_partition_num_places(void) { return 0; }
EXTERN void omp_get_partition_place_nums(int *places) {}
EXTERN void __kmpc_push_proc_bind(const struct ident *loc, int32_t gtid, int32_t proc_bind) {}
