// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the library knows of each thread's current task. An implicit task outside a nested region
// gets a record only when it first changes something, so a kernel that changes nothing has none.
#ifndef OMPWAVE_TASK_RECORD_H
#define OMPWAVE_TASK_RECORD_H

#include "core/threads.h"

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

// A loop of worksharing/dispatch.c whose chunks are this thread's from the start.
struct own_loop {
  uint64_t first, last;
  uint64_t chunk;                // 0 for one part for each thread
  uint64_t iteration, chunk_end; // the one that is running, and the last of its chunk
  uint64_t round;                // the chunks that the thread has had
  bool is_running;
};

struct task {
  struct task *outer; // the record that this one hides
  struct icvs icvs;
  struct taskgroup *taskgroup;        // the innermost one
  struct unfinished_task *unfinished; // see tasks/scheduler.c; starts null
  struct own_loop loop;
  uint8_t level; // of the parallel region that the task belongs to
  bool is_explicit;
  bool is_final;
};

// Each thread's innermost record, or null. Where only null is ever stored, the optimiser removes
// it.
extern DEVICE LDS struct task_table {
  struct task *of_slot[MAX_THREADS_PER_TEAM];
} __ompwave_tasks;

// Null for an implicit task that has no record.
INLINE struct task *current_task(void) { return __ompwave_tasks.of_slot[thread_slot()]; }
INLINE void set_current_task(struct task *task) { __ompwave_tasks.of_slot[thread_slot()] = task; }

#endif
