// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The memory of an explicit task.
#ifndef OMPWAVE_EXPLICIT_TASK_H
#define OMPWAVE_EXPLICIT_TASK_H

#include "tasks/icv.h"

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
DEVICE void __ompwave_destroy_privates(struct explicit_task *task);

#endif
