// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The life of a task's record, and the omp_* routines that read and set a task's ICVs.
#include "tasks/icv.h"

#include "core/team.h"
#include "memory/heap.h"
#include "workarounds/kept_lds.h"
#include "workarounds/spmd_conversion.h"

static SHARED struct task initial_task;
KEEP_LDS(initial_task);

// What the implicit tasks of the outermost region start with, if not the initial values.
static SHARED bool has_region_icvs;
static SHARED struct icvs region_icvs;
KEEP_LDS(region_icvs);

DEVICE_INLINE void __ompwave_reset_tasks(void) {
  set_current_task(NULL);
  has_region_icvs = false;
}

DEVICE_INLINE struct icvs __ompwave_icvs(void) {
  if (current_task())
    return current_task()->icvs;
  return has_region_icvs ? *(struct icvs *)&region_icvs : (struct icvs){0};
}

INLINE void push_record(struct task *task, uint32_t level) {
  *task = (struct task){.outer = current_task(), .icvs = __ompwave_icvs(), .level = (uint8_t)level};
  set_current_task(task);
}

DEVICE struct task *__ompwave_own_task(void) {
  forbid_spmd_conversion();
  if (!current_task()) {
    uint32_t level = current_level();
    push_record(level == 0 ? (struct task *)&initial_task
                           : allocate_or_stop(sizeof(struct task), "a thread's own ICVs"),
                level);
  }
  return current_task();
}

DEVICE void __ompwave_enter_task(struct task *task) {
  forbid_spmd_conversion();
  push_record(task, current_level());
  task->is_explicit = true;
  if (task->outer) {
    task->taskgroup = task->outer->taskgroup;
    task->is_final = task->outer->is_final;
  }
}

DEVICE void __ompwave_leave_task(struct task *task) {
  ASSERT(current_task() == task);
  set_current_task(task->outer);
}

DEVICE void __ompwave_enter_nested_region(struct task *task) {
  if (current_level() == OMP_ACTIVE_PARALLEL_LEVEL - 1)
    __ompwave_stop("parallel regions are nested more than 127 deep");
  push_record(task, current_level() + 1);
}

DEVICE_INLINE struct task *__ompwave_pass_on_icvs(void) {
  struct task *task = current_task();
  if (task) {
    *(struct icvs *)&region_icvs = task->icvs;
    has_region_icvs = true;
    set_current_task(NULL);
  }
  return task;
}

DEVICE_INLINE void __ompwave_resume_task(struct task *task) {
  if (task) {
    has_region_icvs = false;
    set_current_task(task);
  }
}

EXTERN void omp_set_num_threads(int count) {
  if (count > 0)
    __ompwave_own_task()->icvs.thread_count = count;
}

EXTERN int omp_get_max_threads(void) {
  int count = __ompwave_icvs().thread_count;
  return count ? count : (int)thread_limit();
}

EXTERN void omp_set_dynamic(int dynamic) { __ompwave_own_task()->icvs.dynamic = dynamic; }
EXTERN int omp_get_dynamic(void) { return __ompwave_icvs().dynamic; }

EXTERN int omp_get_supported_active_levels(void) { return 1; }
EXTERN int omp_get_max_active_levels(void) { return !__ompwave_icvs().serial; }
EXTERN void omp_set_max_active_levels(int levels) {
  if (levels >= 0)
    __ompwave_own_task()->icvs.serial = levels == 0;
}

EXTERN int omp_get_nested(void) { return false; }
EXTERN void omp_set_nested(int nested) {
  if (nested)
    omp_set_max_active_levels(omp_get_supported_active_levels());
}

EXTERN void omp_set_default_device(int device) {
  __ompwave_own_task()->icvs.default_device = device;
}
EXTERN int omp_get_default_device(void) { return __ompwave_icvs().default_device; }

EXTERN void omp_set_schedule(uint32_t kind, int chunk) {
  uint32_t plain = kind & ~OMP_SCHED_MONOTONIC;
  if (plain < OMP_SCHED_STATIC || plain > OMP_SCHED_AUTO)
    return;
  struct icvs *icvs = &__ompwave_own_task()->icvs;
  icvs->schedule_kind = kind;
  icvs->schedule_chunk = chunk > 0 && plain != OMP_SCHED_AUTO ? chunk : plain != OMP_SCHED_STATIC;
}

EXTERN void omp_get_schedule(uint32_t *kind, int *chunk) {
  struct icvs icvs = __ompwave_icvs();
  *kind = icvs.schedule_kind ? icvs.schedule_kind : OMP_SCHED_STATIC;
  *chunk = icvs.schedule_kind ? icvs.schedule_chunk : 1;
}
