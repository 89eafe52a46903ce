// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The functions of ROCr, AMD's HSA runtime, that the plugin calls. They are bound at first use, so
// that programs start on machines without it.
#ifndef OMPWAVE_ROCR_H
#define OMPWAVE_ROCR_H

#include "ompwave/status.h"

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

// clang-format off
#define ROCR_FUNCTIONS(X)                                                                          \
  X(agent_get_info)                                                                                \
  X(agent_iterate_isas)                                                                            \
  X(amd_agent_iterate_memory_pools)                                                                \
  X(amd_agent_memory_pool_get_info)                                                                \
  X(amd_agents_allow_access)                                                                       \
  X(amd_memory_async_copy)                                                                         \
  X(amd_memory_lock)                                                                               \
  X(amd_memory_pool_allocate)                                                                      \
  X(amd_memory_pool_free)                                                                          \
  X(amd_memory_pool_get_info)                                                                      \
  X(amd_memory_unlock)                                                                             \
  X(amd_pointer_info)                                                                              \
  X(amd_profiling_async_copy_enable)                                                               \
  X(amd_profiling_get_async_copy_time)                                                             \
  X(amd_profiling_get_dispatch_time)                                                               \
  X(amd_profiling_set_profiler_enabled)                                                            \
  X(amd_register_system_event_handler)                                                             \
  X(amd_signal_async_handler)                                                                      \
  X(code_object_reader_create_from_memory)                                                         \
  X(code_object_reader_destroy)                                                                    \
  X(executable_create_alt)                                                                         \
  X(executable_destroy)                                                                            \
  X(executable_freeze)                                                                             \
  X(executable_get_symbol_by_name)                                                                 \
  X(executable_load_agent_code_object)                                                             \
  X(executable_symbol_get_info)                                                                    \
  X(init)                                                                                          \
  X(isa_get_info_alt)                                                                              \
  X(iterate_agents)                                                                                \
  X(memory_deregister)                                                                             \
  X(memory_register)                                                                               \
  X(queue_add_write_index_relaxed)                                                                 \
  X(queue_create)                                                                                  \
  X(queue_destroy)                                                                                 \
  X(queue_load_read_index_scacquire)                                                               \
  X(queue_load_write_index_relaxed)                                                                \
  X(shut_down)                                                                                     \
  X(signal_create)                                                                                 \
  X(signal_load_scacquire)                                                                         \
  X(signal_store_relaxed)                                                                          \
  X(signal_store_screlease)                                                                        \
  X(signal_wait_scacquire)                                                                         \
  X(status_string)                                                                                 \
  X(system_get_info)
// clang-format on

struct rocr {
#define ROCR_MEMBER(name) __typeof__(hsa_##name) *(name);
  ROCR_FUNCTIONS(ROCR_MEMBER)
#undef ROCR_MEMBER
};
extern struct rocr hsa;

// Values that are newer than the oldest headers that the plugin builds with.
enum {
  ROCR_AGENT_INFO_TIMESTAMP_FREQUENCY = 0xA016,
  ROCR_AGENT_INFO_NEAREST_CPU = 0xA113,
  ROCR_AGENT_INFO_MEMORY_PROPERTIES = 0xA114,
  ROCR_MEMORY_PROPERTY_AGENT_IS_APU = 1, // the number of a bit, though ROCr writes it as a mask
  ROCR_STATUS_ERROR_OUT_OF_REGISTERS = 45,
  ROCR_GPU_HW_EXCEPTION_EVENT = 1,
};

// The path from the folder of the binary that holds this plugin to the folder of libomptarget.so.
extern const char *path_to_library_folder;

// The file that was loaded, for messages.
const char *rocr_file(void);

// Opens and initialises ROCr, the simulator, or ROCr on the simulator, as OMPWAVE_SIM and
// OMPWAVE_SIM_ROCR ask. It is never shut down: other libraries may use it until the process ends.
enum status rocr_open(void);

// These are in the table.
void simulator_listen_to_checks(void (*listener)(const char *kind, uint64_t address));
void simulator_watch_heap(uint64_t start, uint64_t bytes, uint64_t shadow);

// Starts ROCr anew, and leaves it its own policy for scratch.
enum status rocr_restart(void);

const char *rocr_status_text(hsa_status_t status);
enum status rocr_failure(hsa_status_t status, const char *function);

static inline enum status rocr_check(hsa_status_t status, const char *function) {
  return status == HSA_STATUS_SUCCESS ? STATUS_OK : rocr_failure(status, function);
}

// Any call may make objects that ROCr knows only from memory that LeakSanitizer does not search.
#define UNSEEN(call) (hide_allocations(), show_allocations(call))
void hide_allocations(void);
hsa_status_t show_allocations(hsa_status_t status);

// Calls hsa_NAME, and gives an `enum status` whose message names it.
#define HSA(name, ...) rocr_check(UNSEEN(hsa.name(__VA_ARGS__)), "hsa_" #name)

#endif
