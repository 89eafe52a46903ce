// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The taskloop construct. clang builds one task as a pattern, and each chunk runs in a copy of it.
#include "memory/heap.h"
#include "tasks/scheduler.h"
#include "tasks/taskgroup.h"
#include "workarounds/regions_in_tasks.h"

// clang's kmp_task_t for a loop. It counts iterations from 0, in steps of 1.
struct loop_task {
  struct clang_task task;
  uint64_t first, last;
};

enum { NO_CLAUSE, GRAINSIZE, NUM_TASKS };

// For some loops without iterations clang passes a count near 2^32 or 2^64, and leaves it to each
// task to find that it has nothing to do. No real loop of one GPU thread is that long.
enum { IMPLAUSIBLE_ITERATIONS = 1 << 24, MAX_TASKS_OF_IMPLAUSIBLE_LOOP = 1 << 10 };

// Each task has `size` iterations, the first `longer` one more, and the last what is left.
struct task_chunks {
  uint64_t count, size, longer;
};

static struct task_chunks divide(uint64_t iterations, int32_t clause, uint64_t value,
                                 bool is_strict) {
  if (clause == NO_CLAUSE || value == 0)
    return (struct task_chunks){1, iterations, 0};
  value = value < iterations ? value : iterations;
  uint64_t count = clause == GRAINSIZE ? iterations / value : value;
  if (iterations > IMPLAUSIBLE_ITERATIONS && count > MAX_TASKS_OF_IMPLAUSIBLE_LOOP)
    count = MAX_TASKS_OF_IMPLAUSIBLE_LOOP;
  else if (clause == GRAINSIZE && is_strict)
    return (struct task_chunks){count + (iterations % value != 0), value, 0};
  return (struct task_chunks){count, iterations / count, iterations % count};
}

static void run_chunks(struct explicit_task *pattern, struct task_chunks chunks,
                       copy_privates *copy) {
  const struct loop_task *loop = (struct loop_task *)&pattern->clang;
  struct explicit_task *task = __ompwave_create_task(pattern->flags, pattern->size, 0);
  struct loop_task *chunk = (struct loop_task *)&task->clang;
  uint64_t first = loop->first;
  for (uint64_t i = 0; i < chunks.count && !__ompwave_taskgroup_is_cancelled(); i++) {
    bool is_last = i == chunks.count - 1;
    __builtin_memcpy(task, pattern, offsetof(struct explicit_task, clang) + pattern->size);
    if (copy)
      copy(&task->clang, &pattern->clang, is_last);
    chunk->first = first;
    first += chunks.size + (i < chunks.longer);
    chunk->last = is_last ? loop->last : first - 1;
    __ompwave_run_task(task);
  }
  global_free(task);
}

// clang puts the taskgroup around the call itself, and the bounds that it passes are the task's.
DEVICE void __ompwave_taskloop_5(const struct ident *loc, int32_t gtid, struct clang_task *clang,
                                 int32_t may_defer, const uint64_t *first, const uint64_t *last,
                                 int64_t step, int32_t has_no_group, int32_t clause, uint64_t value,
                                 int32_t is_strict, copy_privates *copy) {
  struct explicit_task *pattern = task_of(clang);
  uint64_t iterations = *last - *first + 1;
  if (iterations > 0)
    run_chunks(pattern, divide(iterations, clause, value, is_strict), copy);
  __ompwave_destroy_privates(pattern);
  global_free(pattern);
}
ENTRY_THAT_RUNS_TASKS(__kmpc_taskloop_5, __ompwave_taskloop_5);

DEVICE void __ompwave_taskloop(const struct ident *loc, int32_t gtid, struct clang_task *clang,
                               int32_t may_defer, const uint64_t *first, const uint64_t *last,
                               int64_t step, int32_t has_no_group, int32_t clause, uint64_t value,
                               copy_privates *copy) {
  __ompwave_taskloop_5(loc, gtid, clang, may_defer, first, last, step, has_no_group, clause, value,
                       false, copy);
}
ENTRY_THAT_RUNS_TASKS(__kmpc_taskloop, __ompwave_taskloop);
