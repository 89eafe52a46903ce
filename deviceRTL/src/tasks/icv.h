// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Beginning and ending tasks, and the internal control variables that they inherit.
#ifndef OMPWAVE_ICV_H
#define OMPWAVE_ICV_H

#include "core/task_record.h"

// omp_sched_t
enum { OMP_SCHED_STATIC = 1, OMP_SCHED_DYNAMIC, OMP_SCHED_GUIDED, OMP_SCHED_AUTO };
#define OMP_SCHED_MONOTONIC 0x80000000U
EXTERN void omp_get_schedule(uint32_t *kind, int *chunk);

DEVICE struct icvs __ompwave_icvs(void);

// The current task's record, for writing. An implicit task's is made on first use, and lasts until
// its region ends.
DEVICE struct task *__ompwave_own_task(void);

// Makes `task`, which may be on the caller's stack, this thread's current task. It becomes an
// explicit task with the ICVs, taskgroup and finality of the task that was current.
DEVICE void __ompwave_enter_task(struct task *task);
DEVICE void __ompwave_leave_task(struct task *task);

// Makes `task` the implicit task of a new region of one thread. __ompwave_leave_task ends it.
DEVICE void __ompwave_enter_nested_region(struct task *task);

// The main thread brackets an outermost region with these, so that the region's threads start with
// its ICVs. The second takes what the first returned.
DEVICE struct task *__ompwave_pass_on_icvs(void);
DEVICE void __ompwave_resume_task(struct task *task);

// Every thread calls it when the kernel starts.
DEVICE void __ompwave_reset_tasks(void);

#endif
