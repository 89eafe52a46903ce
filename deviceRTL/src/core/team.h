// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The team of the innermost parallel region. Regions nested in the outermost have one thread each,
// and live in that thread's task records.
#ifndef OMPWAVE_TEAM_H
#define OMPWAVE_TEAM_H

#include "core/block.h"
#include "core/task_record.h"

INLINE uint32_t current_level(void) {
  const struct task *task = current_task();
  return task ? task->level : __ompwave_parallel_level & (OMP_ACTIVE_PARALLEL_LEVEL - 1);
}

INLINE bool in_nested_region(void) {
  const struct task *task = current_task();
  return task && task->level > 1;
}

// The team of the innermost region.
struct team {
  uint32_t slots, size;
  uint32_t thread; // the caller's number
};

INLINE struct team team_in_slots(uint32_t slots) {
  return (struct team){slots, count_slots(slots), slots == 1 ? 0 : thread_slot()};
}

INLINE struct team current_team(void) {
  return team_in_slots(in_nested_region() ? 1 : __ompwave_outermost_slots);
}

// As omp_get_thread_num and omp_get_num_threads.
INLINE uint32_t thread_number(void) { return __ompwave_parallel_level ? current_team().thread : 0; }
INLINE uint32_t team_size(void) { return __ompwave_parallel_level ? current_team().size : 1; }

#endif
