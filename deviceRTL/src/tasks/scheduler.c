// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Runs explicit tasks. Dependences matter only because of the detach clause: any other task is
// complete before its next sibling is created.
//
// A task keeps its unfinished children in a list, oldest first, which only its own thread touches.
// Other threads do no more than fulfil events.
#include "tasks/scheduler.h"

#include "core/threads.h"
#include "memory/heap.h"
#include "tasks/taskgroup.h"

struct unfinished_task {
  struct unfinished_task *next;
  struct explicit_task *task;
  bool has_run;
  bool is_child; // else a later descendant, whose dependences no longer count
  uint32_t dependence_count;
  struct dependence dependences[];
};

DEVICE bool __ompwave_detach_marker;

static bool conflict(struct dependence a, struct dependence b) {
  if ((a.kind | b.kind) & DEPEND_ALL_MEMORY)
    return true;
  bool are_one_set = a.kind == b.kind && (a.kind == DEPEND_IN || a.kind == DEPEND_INOUTSET);
  return a.address == b.address && !are_one_set;
}

static bool precedes(const struct unfinished_task *earlier, struct dependences later) {
  for (uint32_t i = 0; earlier->is_child && i < earlier->dependence_count; i++)
    for (uint32_t k = 0; k < later.count; k++)
      if (conflict(earlier->dependences[i], later.items[k]))
        return true;
  return false;
}

static bool is_ready(const struct unfinished_task *list, const struct unfinished_task *entry) {
  for (; list != entry; list = list->next)
    if (precedes(list, (struct dependences){entry->dependences, entry->dependence_count}))
      return false;
  return true;
}

static bool is_complete(const struct unfinished_task *entry) {
  return entry->has_run && (!(entry->task->flags & TASK_DETACHED) ||
                            __kmpc_impl_atomic_load(&entry->task->is_fulfilled, SCOPE_DEVICE));
}

// Runs what is ready and drops what is complete, until nothing is either.
static void advance(struct task *parent) {
  for (struct unfinished_task **link = &parent->unfinished; *link;) {
    struct unfinished_task *entry = *link;
    if (is_complete(entry)) {
      __kmpc_impl_acquire(SCOPE_DEVICE); // of what the fulfilling thread wrote
      *link = entry->next;
      global_free(entry->task);
      global_free(entry);
    } else if (!entry->has_run && is_ready(parent->unfinished, entry)) {
      __ompwave_run_task(entry->task);
      entry->has_run = true;
      link = &parent->unfinished; // it may have fulfilled an earlier task's event
    } else {
      link = &entry->next;
    }
  }
}

static void append(struct task *parent, struct unfinished_task *entries) {
  struct unfinished_task **link = &parent->unfinished;
  while (*link)
    link = &(*link)->next;
  *link = entries;
}

DEVICE void __ompwave_add_unfinished_task(struct explicit_task *task,
                                          struct dependences dependences, bool has_run) {
  size_t size = dependences.count * sizeof(struct dependence);
  struct unfinished_task *entry = allocate_or_stop(sizeof *entry + size, "a task's dependences");
  *entry = (struct unfinished_task){
      .task = task, .has_run = has_run, .is_child = true, .dependence_count = dependences.count};
  __builtin_memcpy(entry->dependences, dependences.items, size);
  struct task *parent = __ompwave_own_task();
  append(parent, entry);
  advance(parent);
}

static bool is_awaited(const struct task *parent, const struct unfinished_task *entry,
                       enum awaited awaited, struct dependences dependences) {
  switch (awaited) {
  case AWAIT_PREDECESSORS:
    return precedes(entry, dependences);
  case AWAIT_BODIES:
    return !entry->has_run;
  case AWAIT_CHILDREN:
    return entry->is_child;
  case AWAIT_TASKGROUP:
    return entry->task->record.taskgroup == parent->taskgroup;
  default:
    return awaited == AWAIT_ALL;
  }
}

DEVICE void __ompwave_await_tasks(enum awaited awaited, struct dependences dependences) {
  struct task *parent = __ompwave_own_task();
  for (;; __kmpc_impl_pause()) {
    advance(parent);
    const struct unfinished_task *entry = parent->unfinished;
    while (entry && !is_awaited(parent, entry, awaited, dependences))
      entry = entry->next;
    if (!entry)
      return;
    if (parent->level == 0 && team_count() == 1)
      __ompwave_stop("the only thread waits for a detached task whose event is not fulfilled");
  }
}

// The current task, the parent of `ended`, takes over what that left unfinished.
static void adopt_unfinished_tasks(struct task *ended) {
  for (struct unfinished_task *entry = ended->unfinished; entry; entry = entry->next)
    entry->is_child = false;
  append(__ompwave_own_task(), ended->unfinished);
}

// A task that had to wait still inherits from its parent as that was when it created the task.
DEVICE NOINLINE void __ompwave_begin_task(struct explicit_task *task) {
  struct task inherited = task->record;
  __ompwave_enter_task(&task->record);
  task->record.icvs = inherited.icvs;
  task->record.taskgroup = inherited.taskgroup;
  task->record.is_final = inherited.is_final;
  task->record.unfinished = NULL;
  task->is_running = true;
}

INLINE void run_parts(struct explicit_task *task) {
  while (task->has_next_part) {
    task->has_next_part = false;
    task->clang.routine(0, &task->clang);
  }
}

static void end_task(struct explicit_task *task) {
  await_tasks(AWAIT_BODIES);
  __ompwave_destroy_privates(task);
  bool leaves_tasks = has_unfinished_tasks();
  __ompwave_leave_task(&task->record);
  if (leaves_tasks)
    adopt_unfinished_tasks(&task->record);
}

DEVICE_INLINE void __ompwave_complete_task(struct explicit_task *task) {
  run_parts(task);
  end_task(task);
}

DEVICE void __ompwave_run_task(struct explicit_task *task) {
  __ompwave_begin_task(task);
  task->has_next_part = !__ompwave_taskgroup_is_cancelled();
  __ompwave_complete_task(task);
}

DEVICE_INLINE void __ompwave_end_implicit_task(void) {
  finish_tasks();
  if (current_task()) {
    global_free(current_task());
    set_current_task(NULL);
  }
}
