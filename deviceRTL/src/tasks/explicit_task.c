// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Makes explicit tasks, and destroys their private variables.
#include "tasks/explicit_task.h"

#include "core/bits.h"
#include "memory/heap.h"

DEVICE NOINLINE struct explicit_task *__ompwave_create_task(int32_t flags, size_t size,
                                                            size_t shareds_size) {
  size_t shareds_offset = offsetof(struct explicit_task, clang) + round_up(size, 16);
  struct explicit_task *task = allocate_or_stop(shareds_offset + shareds_size, "a task");
  const struct task *parent = current_task();
  *task = (struct explicit_task){
      .record = {.icvs = __ompwave_icvs(),
                 .taskgroup = parent ? parent->taskgroup : NULL,
                 .is_final = (flags & TASK_FINAL) || (parent && parent->is_final)},
      .size = size,
      .flags = flags,
      .clang.shareds = (char *)task + shareds_offset};
  return task;
}

DEVICE void __ompwave_destroy_privates(struct explicit_task *task) {
  if (task->flags & TASK_HAS_DESTRUCTORS)
    task->clang.destroy_privates(0, &task->clang);
}
