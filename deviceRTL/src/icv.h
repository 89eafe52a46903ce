// The current task and its internal control variables. An implicit task outside a nested region
// gets a record only when it first changes something, so a kernel that changes nothing has none.
#ifndef OMPWAVE_ICV_H
#define OMPWAVE_ICV_H

#include "target_impl.h"

// All zero is the initial value of each.
struct icvs {
  uintptr_t default_allocator; // omp_null_allocator for the default
  int32_t thread_count;        // nthreads-var; 0 for all that the team has
  int32_t default_device;
  uint32_t schedule_kind; // run-sched-var, an omp_sched_t; 0 for the default
  int32_t schedule_chunk;
  bool dynamic;
  bool serial; // max-active-levels-var is 0, not 1
};

struct task {
  struct task *outer; // the record that this one hides
  struct icvs icvs;
  struct taskgroup *taskgroup;        // the innermost one
  struct unfinished_task *unfinished; // see task_dependences.c; starts null
  uint64_t loop_first, loop_last;     // in a nested region, the loop that dispatch.c has just begun
  uint8_t level;                      // of the parallel region that the task belongs to
  bool is_explicit;
  bool is_final;
};

// Each thread's innermost record, or null. Where only null is ever stored, the optimiser removes
// it.
extern DEVICE LDS struct task_table {
  struct task *of_slot[MAX_THREADS_PER_TEAM];
} __ompwave_tasks;

DEVICE struct icvs __ompwave_icvs(void);

// The current task's record, or null for an implicit task that has none.
DEVICE const struct task *__ompwave_current_task(void);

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

// Every thread calls the first when the kernel starts, and the second when its part of an outermost
// region ends.
DEVICE void __ompwave_reset_tasks(void);
DEVICE void __ompwave_end_implicit_task(void);

#endif
