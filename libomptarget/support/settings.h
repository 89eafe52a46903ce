// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the environment and the host's OpenMP runtime ask of libomptarget.
#ifndef OMPWAVE_SETTINGS_H
#define OMPWAVE_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

enum offload_policy { OFFLOAD_DEFAULT, OFFLOAD_MANDATORY, OFFLOAD_DISABLED };

// Where a region's small maps live: chosen for each kernel, in device memory with one copy each
// way, or in pinned host memory that the kernel uses in place.
enum small_maps { SMALL_MAPS_AUTO, SMALL_MAPS_DEVICE, SMALL_MAPS_HOST };

// The simulator makes all but the last, and reads the variable for itself.
enum check {
  CHECK_RACES = 1,
  CHECK_UNINITIALISED = 2,
  CHECK_BOUNDS = 4,
  CHECK_MAPS = 8,
};

enum { DEFAULT_HELPER_THREADS = 8, MOST_HELPER_THREADS = 16 };

// A size of 0 means that the variable is not set, unless the field says otherwise.
struct settings {
  enum offload_policy offload; // OMP_TARGET_OFFLOAD
  enum small_maps small_maps;  // OMPWAVE_SMALL_MAPS
  bool cancellation;           // OMP_CANCELLATION
  bool apu_maps;               // OMPX_APU_MAPS: zero-copy on a discrete GPU with XNACK too
  bool synchronous_regions;    // OMPX_FORCE_SYNC_REGIONS: wait after each copy and launch
  uint64_t stack_size;         // LIBOMPTARGET_STACK_SIZE
  uint64_t heap_size;          // LIBOMPTARGET_HEAP_SIZE
  uint32_t shared_memory_size; // LIBOMPTARGET_SHARED_MEMORY_SIZE
  uint32_t device_debug_kind;  // LIBOMPTARGET_DEVICE_RTL_DEBUG
  uint64_t pool_threshold;     // LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD; UINT64_MAX if not set
  uint32_t info;               // LIBOMPTARGET_INFO
  bool kernel_trace;           // LIBOMPTARGET_KERNEL_TRACE
  const char *profile;         // LIBOMPTARGET_PROFILE, or null
  uint32_t checks;             // OMPWAVE_CHECK: bits of enum check
  uint32_t named_checks;       // those that it names one by one
  bool stats;                  // OMPWAVE_STATS
  bool simulated;              // OMPWAVE_SIM is set
  uint32_t helper_threads;     // LIBOMP_NUM_HIDDEN_HELPER_THREADS and LIBOMP_USE_HIDDEN_HELPER_TASK
};

// The first call reads the environment. It reports each bad value and goes on without it,
// except for one of OMPWAVE_CHECK.
const struct settings *settings(void);

// These are libomp's ICVs, which the program can change at any time. The last two are 0 if not set.
int default_device_number(void);           // OMP_DEFAULT_DEVICE, omp_set_default_device
uint32_t default_team_count(void);         // OMP_NUM_TEAMS, omp_set_num_teams
uint32_t default_teams_thread_limit(void); // OMP_TEAMS_THREAD_LIMIT, omp_set_teams_thread_limit

#endif
