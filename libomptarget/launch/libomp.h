// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// libomp's own forms of the functions that the runtime wraps, and its other calls for tasks.
#ifndef OMPWAVE_LIBOMP_H
#define OMPWAVE_LIBOMP_H

#include "ompwave/ident.h"
#include "ompwave/task_abi.h"

#include <stdbool.h>

typedef struct clang_task *allocate_function(const struct ident *ident, int32_t thread,
                                             int32_t flags, size_t task_size, size_t shareds_size,
                                             task_function *entry, int64_t device);
typedef int32_t submit_function(const struct ident *ident, int32_t thread, struct clang_task *task);
typedef int32_t submit_after_function(const struct ident *ident, int32_t thread,
                                      struct clang_task *task, int32_t count,
                                      struct dependence *list, int32_t unaliased_count,
                                      struct dependence *unaliased_list);
typedef void group_function(const struct ident *ident, int32_t thread);

struct libomp {
  allocate_function *allocate_target_task;
  submit_function *submit;
  submit_after_function *submit_after;
  group_function *begin_group;
  int (*get_default_device)(void);
  void (*set_default_device)(int number);
  bool is_hidden; // from every library of the process, which all call the wrappers
  bool may_cancel;
};

// Ends the program if libomp lacks one.
const struct libomp *libomp(void);

// For the calls that the runtime makes on its own behalf.
extern const struct ident runtime_ident;

int32_t __kmpc_global_thread_num(const struct ident *ident);
struct clang_task *__kmpc_omp_task_alloc(const struct ident *ident, int32_t thread, int32_t flags,
                                         size_t task_size, size_t shareds_size,
                                         task_function *entry);
void *__kmpc_task_allow_completion_event(const struct ident *ident, int32_t thread,
                                         struct clang_task *task);
void __kmpc_proxy_task_completed(int32_t thread, struct clang_task *task);
void __kmpc_end_taskgroup(const struct ident *ident, int32_t thread);
void **__kmpc_omp_get_target_async_handle_ptr(int32_t thread);
int kmp_set_thread_affinity_mask_initial(void);

// An address inside the thread's current task, which tells that task from any other.
static inline const void *current_task_of(int32_t thread) {
  return (void *)__kmpc_omp_get_target_async_handle_ptr(thread);
}

#endif
