// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The thread that creates a task runs it, and does so at once unless it depends on a detached task
// whose event is not fulfilled.
#ifndef OMPWAVE_SCHEDULER_H
#define OMPWAVE_SCHEDULER_H

#include "tasks/explicit_task.h"

// Runs the body, unless the task is cancelled, and destroys the private variables.
DEVICE void __ompwave_run_task(struct explicit_task *task);

// The same in two steps, between which the caller runs the body's first part.
DEVICE void __ompwave_begin_task(struct explicit_task *task);
DEVICE void __ompwave_complete_task(struct explicit_task *task);

// Every thread calls it when its part of an outermost region ends.
DEVICE void __ompwave_end_implicit_task(void);

struct dependences {
  const struct dependence *items;
  uint32_t count;
};

// Only the detach clause sets it. In a program without one it is a constant after linking, and all
// that it guards is gone.
extern DEVICE bool __ompwave_detach_marker;

INLINE bool program_detaches(void) {
  return __kmpc_impl_atomic_load(&__ompwave_detach_marker, SCOPE_DEVICE);
}

INLINE bool has_unfinished_tasks(void) {
  if (!program_detaches())
    return false;
  const struct task *current = current_task();
  return current && current->unfinished;
}

// Takes a child of the current task over: runs it when its turn comes, unless it has run, and frees
// it when it is complete.
DEVICE void __ompwave_add_unfinished_task(struct explicit_task *task,
                                          struct dependences dependences, bool has_run);

// The rest are for when the current task has unfinished tasks.
enum awaited {
  AWAIT_NOTHING,      // only run what is ready
  AWAIT_PREDECESSORS, // of a task with the given dependences
  AWAIT_BODIES,       // until all have run, fulfilled or not
  AWAIT_CHILDREN,
  AWAIT_TASKGROUP, // the innermost one
  AWAIT_ALL,
};
DEVICE void __ompwave_await_tasks(enum awaited awaited, struct dependences dependences);

INLINE void await_tasks(enum awaited awaited) {
  if (has_unfinished_tasks())
    __ompwave_await_tasks(awaited, (struct dependences){0});
}

// Each thread calls it before it arrives at an OpenMP barrier or ends an implicit task.
INLINE void finish_tasks(void) { await_tasks(AWAIT_ALL); }

#endif
