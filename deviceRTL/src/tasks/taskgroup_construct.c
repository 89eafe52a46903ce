// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The taskgroup construct, and task reductions.
//
// One thread runs all tasks of a group, one after another, so a reduction needs no private copies:
// the tasks work on the item itself.
#include "core/team.h"
#include "memory/heap.h"
#include "tasks/scheduler.h"
#include "tasks/taskgroup.h"

// clang's kmp_taskred_input_t.
struct reduction_item {
  void *item; // with the `task` modifier, this thread's copy of the original
  void *original;
  size_t size;
  void *initialize, *finalize, *combine;
  uint32_t flags;
};

static struct taskgroup *begin_taskgroup(uint32_t copy_count) {
  struct task *current = __ompwave_own_task();
  struct taskgroup *group =
      allocate_or_stop(sizeof *group + copy_count * sizeof *group->copies, "a taskgroup");
  *group = (struct taskgroup){.outer = current->taskgroup, .copy_count = copy_count};
  current->taskgroup = group;
  return group;
}

static void end_taskgroup(void) {
  await_tasks(AWAIT_TASKGROUP);
  struct task *current = __ompwave_own_task();
  struct taskgroup *group = current->taskgroup;
  ASSERT(group != NULL);
  current->taskgroup = group->outer;
  global_free(group);
}

EXTERN void __kmpc_taskgroup(const struct ident *loc, int32_t gtid) { begin_taskgroup(0); }

EXTERN void __kmpc_end_taskgroup(const struct ident *loc, int32_t gtid) { end_taskgroup(); }

EXTERN void *__kmpc_taskred_init(int32_t gtid, int32_t count, const struct reduction_item *items) {
  return innermost_taskgroup();
}

// Each thread of a construct with reduction(task, ...) calls these two. clang combines the copies.
EXTERN void *__kmpc_taskred_modifier_init(const struct ident *loc, int32_t gtid,
                                          int32_t is_worksharing, int32_t count,
                                          const struct reduction_item *items) {
  // All threads run the teams' part of a combined construct, and share its record. It has no tasks.
  if (is_spmd() && current_level() == 0)
    return NULL;
  struct taskgroup *group = begin_taskgroup((uint32_t)count);
  for (int32_t i = 0; i < count; i++) {
    group->copies[i].original = items[i].original;
    group->copies[i].copy = items[i].item;
  }
  return group;
}

// On a combined construct, clang also calls this for the teams, where nothing has begun.
EXTERN void __kmpc_task_reduction_modifier_fini(const struct ident *loc, int32_t gtid,
                                                int32_t is_worksharing) {
  if (innermost_taskgroup())
    end_taskgroup();
}

// A task in another function than the construct names the original, which all threads share.
EXTERN void *__kmpc_task_reduction_get_th_data(int32_t gtid, void *taskgroup, void *item) {
  for (const struct taskgroup *group = innermost_taskgroup(); group; group = group->outer)
    for (uint32_t i = 0; i < group->copy_count; i++)
      if (group->copies[i].original == item)
        return group->copies[i].copy;
  return item;
}
