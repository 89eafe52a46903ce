// Explicit tasks. The thread that creates a task runs it, and does so at once unless it depends on
// a detached task whose event is not fulfilled.
#ifndef OMPWAVE_TASKS_H
#define OMPWAVE_TASKS_H

#include "icv.h"

// clang's kmp_task_t. The task's private variables follow it.
struct clang_task {
  void *shareds;
  task_function *routine;
  int32_t part; // where an untied task goes on
  task_function *destroy_privates;
  uintptr_t priority;
};

// Those of clang's flags that matter here.
enum { TASK_FINAL = 0x2, TASK_HAS_DESTRUCTORS = 0x8, TASK_DETACHED = 0x40 };

// One block of the heap: this, the rest of clang's task, and its shareds.
struct explicit_task {
  struct task record;
  size_t size; // of clang's task
  int32_t flags;
  uint32_t is_fulfilled; // any thread may set it
  bool is_running;
  bool has_next_part;
  ALIGN(16) struct clang_task clang;
};

INLINE struct explicit_task *task_of(struct clang_task *clang) {
  return (struct explicit_task *)((uintptr_t)clang - offsetof(struct explicit_task, clang));
}

// A task that inherits from the current one.
DEVICE struct explicit_task *__ompwave_create_task(int32_t flags, size_t size, size_t shareds_size);
// Runs the body, unless the task is cancelled, and destroys the private variables.
DEVICE void __ompwave_run_task(struct explicit_task *task);
DEVICE void __ompwave_destroy_privates(struct explicit_task *task);

// For the innermost taskgroup of the current task. It counts as cancelled if one around it is.
DEVICE void __ompwave_cancel_taskgroup(void);
DEVICE bool __ompwave_taskgroup_is_cancelled(void);

#endif
