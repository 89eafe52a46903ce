// Tasks that outlast the call that creates them: detached ones, and those that depend on them.
#ifndef OMPWAVE_TASK_DEPENDENCES_H
#define OMPWAVE_TASK_DEPENDENCES_H

#include "tasks.h"

// clang's kmp_depend_info.
struct dependence {
  uintptr_t address;
  size_t size;
  uint8_t type;
};

struct dependences {
  const struct dependence *items;
  uint32_t count;
};

// Only the detach clause sets it. In a program without one it is a constant after linking, and all
// that it guards is gone.
extern DEVICE bool __ompwave_detach_is_used;

INLINE bool has_unfinished_tasks(void) {
  if (!__ompwave_detach_is_used)
    return false;
  const struct task *current = __ompwave_current_task();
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

// The current task, the parent of `ended`, takes over what that left unfinished.
DEVICE void __ompwave_adopt_unfinished_tasks(struct task *ended);

INLINE void await_tasks(enum awaited awaited) {
  if (has_unfinished_tasks())
    __ompwave_await_tasks(awaited, (struct dependences){0});
}

// Each thread calls it before it arrives at an OpenMP barrier or ends an implicit task.
INLINE void finish_tasks(void) { await_tasks(AWAIT_ALL); }

#endif
