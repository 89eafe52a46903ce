// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The layouts through which a host runtime and a kernel talk. The first three are fixed by clang
// and by LLVM's host runtime; ompwave's own fields go in globals of their own.
#ifndef OMPWAVE_KERNEL_ABI_H
#define OMPWAVE_KERNEL_ABI_H

#include <stddef.h>
#include <stdint.h>

// The host fills the global of this name in each image.
#define DEVICE_ENVIRONMENT_SYMBOL "__omp_rtl_device_environment"
struct device_environment {
  uint32_t debug_kind;
  uint32_t device_count;
  uint32_t device_number;
  uint32_t dynamic_lds_size;
  uint64_t clock_frequency;
  uint64_t indirect_call_table; // of struct indirect_call, sorted by host address
  uint64_t indirect_call_count;
  uint64_t hardware_parallelism;
};
_Static_assert(sizeof(struct device_environment) == 48, "LLVM's host ignores any other size");

struct indirect_call {
  uint64_t host_address;
  uint64_t device_address;
};

// Bits of kernel_environment.exec_mode. Both are set in a kernel that OpenMPOpt converted to SPMD.
enum { EXEC_MODE_GENERIC = 1, EXEC_MODE_SPMD = 2 };

// clang emits one for each kernel, named after it with this suffix. A kernel without one is bare.
#define KERNEL_ENVIRONMENT_SUFFIX "_kernel_environment"
struct kernel_environment {
  uint8_t use_generic_state_machine;
  uint8_t may_use_nested_parallelism;
  uint8_t exec_mode;
  int32_t min_threads;
  int32_t max_threads;
  int32_t min_teams;
  int32_t max_teams;
  int32_t reduction_data_size;
  int32_t reduction_buffer_length;
  const void *ident;
  void *dynamic_environment;
};
_Static_assert(sizeof(struct kernel_environment) == 48, "clang's KernelEnvironmentTy");
_Static_assert(offsetof(struct kernel_environment, ident) == 32, "clang's KernelEnvironmentTy");
// From clang 23 on it has no reduction_buffer_length, and the pointers follow at once.
enum { SHORT_KERNEL_ENVIRONMENT_SIZE = 40 };

// The passes emit one for each kernel whose loop they spread over the grid, or that has a twin. It
// is advice: the kernel is right with any grid, and so is its twin.
#define KERNEL_SHAPE_SUFFIX "_ompwave_shape"
enum kernel_shape {
  SHAPE_FLAT = 1,        // an iteration for each thread
  SHAPE_LANE_GROUPS = 2, // an iteration can use several lanes, up to a whole team
  SHAPE_TEAM_ARRAYS = 4, // each team clears and combines arrays
  SHAPE_SMALL_TEAMS = 8, // no group of lanes is more than a wave
  SHAPE_HAS_SMALL_TEAMS = 16,
  SHAPE_HAS_BUDGETED_TWIN = 32,
};

// Such a kernel has a second one, named with this suffix, in which its teams are parts of waves.
// That may run in its place if the program does not choose the number or the size of the teams.
#define KERNEL_SMALL_TEAMS_SUFFIX "_small_teams"

// A budgeted twin has this suffix and a bound on its registers, and is otherwise the same kernel.
#define KERNEL_BUDGETED_SUFFIX "_budgeted"

// 64 bits, one for each of the kernel's parameters: whether the kernel does no more with it than
// update a reduction's original, once.
#define KERNEL_ORIGINALS_SUFFIX "_ompwave_originals"

// The passes emit one for each kernel, at the link.
#define KERNEL_NEEDS_SUFFIX "_ompwave_needs"
enum {
  KERNEL_WAITS = 1, // see WAITING_FUNCTION_SYMBOL
  KERNEL_ALLOCATES = 2,
  KERNEL_PRINTS = 4,
  KERNEL_NESTS = 8,
  KERNEL_HAS_TASKS = 16,
};
struct kernel_needs {
  uint32_t flags;
  uint32_t default_block; // the bound that clang gave the kernel, if the passes raised it; or 0
  uint32_t most_threads;  // the largest constant of a num_threads clause; or 0
};

// For a team whose size the program leaves open.
enum { DEFAULT_TEAM_SIZE = 256 };

// What the passes may hand to __ompwave_reduce_in_team.
enum { MOST_WORDS_IN_TEAM_REDUCTION = 8 };

// The memory of a dyn_groupprivate clause.
struct group_memory {
  uint64_t size;  // for each team
  char *fallback; // if it is not in LDS: the teams' parts, each aligned to GROUP_MEMORY_ALIGNMENT
};
enum { GROUP_MEMORY_ALIGNMENT = 16 };

// Kernel argument 0, or the last from clang 23 on. It is in device memory, when the kernel has a
// teams reduction or group memory. Otherwise LLVM's host passes all ones. It belongs to one launch
// at a time. The counters are zero when a kernel starts, and the kernel leaves them zero, so that a
// queue uses the same one again without a copy.
enum { REDUCTION_GROUPS = 64 };
struct launch_environment {
  uint32_t reduction_counters[2];
  void *reduction_buffer; // at least reduction_buffer_length records of reduction_data_size bytes
  uint32_t group_counters[REDUCTION_GROUPS]; // only with device_info.full_launch_environment
  struct group_memory group_memory;          // likewise
};
_Static_assert(offsetof(struct launch_environment, group_counters) == 16,
               "clang's KernelLaunchEnvironmentTy");

// The lanes of an AMD wave cannot wait for each other, so a kernel in which threads do (locks,
// ordered, doacross) runs one thread on each wave. Such a kernel reaches, through calls or function
// pointers, the function named here. Its block has a whole wave for each thread that the team is to
// have, or as many lanes as the kernel allows: the last wave needs only one.
#define WAITING_FUNCTION_SYMBOL "__ompwave_wait_for_thread"
// An image has this section, even when stripped, if it has that function.
#define WAITING_SECTION ".ompwave.waits"
// The library can run one thread on each wave for as long as this variable is no constant.
#define WAITING_MARKER_SYMBOL "__ompwave_waiting_marker"

// The AMD plugin tells each launch its mapping in implicit_arguments.thread_mapping.
enum { THREAD_MAPPING_UNKNOWN, THREAD_MAPPING_LANES, THREAD_MAPPING_WAVES };

// A word that the passes define if a kernel has an atomic operation that the host's memory may
// lack. The host sets it to 1 where kernels reach such memory.
#define LIMITED_ATOMICS_SYMBOL "__ompwave_limited_atomics"

// What ompwave's host tells its own device library. Any other host leaves the defaults.
#define DEVICE_INFO_SYMBOL "__ompwave_device_info"
struct device_info {
  uint32_t compute_units;                 // the real count, which may differ from MAX_SM
  uint32_t cancellation;                  // cancel-var
  uint32_t max_teams, teams_thread_limit; // nteams-var and teams-thread-limit-var; 0 if unset
  // A launch environment has its group_counters, and its buffer a record for every team.
  uint32_t full_launch_environment;
};
_Static_assert(sizeof(struct device_info) == 20, "shared by host and device");

#endif
