// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The taskgroups around a task, and their cancellation.
#ifndef OMPWAVE_TASKGROUP_H
#define OMPWAVE_TASKGROUP_H

#include "core/task_record.h"

struct taskgroup {
  struct taskgroup *outer;
  bool is_cancelled;
  uint32_t copy_count;
  struct {
    void *original, *copy;
  } copies[];
};

// Of the current task; null if it is in none.
INLINE struct taskgroup *innermost_taskgroup(void) {
  const struct task *current = current_task();
  return current ? current->taskgroup : NULL;
}

// For the innermost one. It counts as cancelled if one around it is.
DEVICE void __ompwave_cancel_taskgroup(void);
DEVICE bool __ompwave_taskgroup_is_cancelled(void);

#endif
