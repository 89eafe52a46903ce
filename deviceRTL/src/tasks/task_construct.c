// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The task and taskwait constructs.
#include "core/services.h"
#include "core/waiting.h"
#include "memory/heap.h"
#include "tasks/scheduler.h"
#include "workarounds/indirect_lds.h"
#include "workarounds/regions_in_tasks.h"

INLINE bool may_outlast_creation(const struct explicit_task *task) {
  return program_detaches() && ((task->flags & TASK_DETACHED) || has_unfinished_tasks());
}

INLINE void submit(struct explicit_task *task, struct dependences dependences) {
  if (may_outlast_creation(task)) {
    const struct task *parent = current_task();
    if (parent && parent->is_final && parent->unfinished) // its children cannot be deferred
      __ompwave_await_tasks(AWAIT_PREDECESSORS, dependences);
    __ompwave_add_unfinished_task(task, dependences, false);
    return;
  }
  __ompwave_run_task(task);
  global_free(task);
}

EXTERN struct clang_task *__kmpc_omp_task_alloc(const struct ident *loc, int32_t gtid,
                                                int32_t flags, size_t size, size_t shareds_size,
                                                task_function *routine) {
  struct explicit_task *task = __ompwave_create_task(flags, size, shareds_size);
  task->clang.routine = routine;
  show_call_of_task(&__ompwave_services, routine, &task->clang);
  return &task->clang;
}

EXTERN int32_t __kmpc_omp_task(const struct ident *loc, int32_t gtid, struct clang_task *clang) {
  struct explicit_task *task = task_of(clang);
  // An untied task submits itself at each scheduling point, and returns.
  if (task->is_running)
    task->has_next_part = true;
  else
    submit(task, (struct dependences){0});
  return 0;
}

DEVICE int32_t __ompwave_task_with_deps(const struct ident *loc, int32_t gtid,
                                        struct clang_task *clang, int32_t count,
                                        const struct dependence *items, int32_t second_count,
                                        const struct dependence *second) {
  submit(task_of(clang), (struct dependences){items, (uint32_t)count});
  return 0;
}
ENTRY_THAT_RUNS_TASKS(__kmpc_omp_task_with_deps, __ompwave_task_with_deps);

// With a false `if` clause, clang calls the task's routine between these two.
EXTERN void __kmpc_omp_task_begin_if0(const struct ident *loc, int32_t gtid,
                                      struct clang_task *clang) {
  __ompwave_begin_task(task_of(clang));
}

EXTERN void __kmpc_omp_task_complete_if0(const struct ident *loc, int32_t gtid,
                                         struct clang_task *clang) {
  struct explicit_task *task = task_of(clang);
  __ompwave_complete_task(task);
  if (may_outlast_creation(task))
    __ompwave_add_unfinished_task(task, (struct dependences){0}, true);
  else
    global_free(task);
}

EXTERN int32_t __kmpc_omp_taskwait(const struct ident *loc, int32_t gtid) {
  await_tasks(AWAIT_CHILDREN);
  return 0;
}

static int32_t do_nothing(int32_t gtid, struct clang_task *clang) { return 0; }

// With `nowait` this stands for an empty task with these dependences.
EXTERN void __kmpc_omp_taskwait_deps_51(const struct ident *loc, int32_t gtid, int32_t count,
                                        const struct dependence *items, int32_t second_count,
                                        const struct dependence *second, int32_t nowait) {
  if (!has_unfinished_tasks())
    return;
  struct dependences dependences = {items, (uint32_t)count};
  if (nowait)
    submit(task_of(__kmpc_omp_task_alloc(loc, gtid, 0, sizeof(struct clang_task), 0, do_nothing)),
           dependences);
  else
    __ompwave_await_tasks(AWAIT_PREDECESSORS, dependences);
}

EXTERN int32_t __kmpc_omp_taskyield(const struct ident *loc, int32_t gtid, int32_t is_end) {
  await_tasks(AWAIT_NOTHING);
  return 0;
}

// The affinity clause is a hint, and there is no choice of where a task runs.
EXTERN int32_t __kmpc_omp_reg_task_with_affinity(const struct ident *loc, int32_t gtid,
                                                 struct clang_task *clang, int32_t count,
                                                 const void *items) {
  return 0;
}

EXTERN void *__kmpc_task_allow_completion_event(const struct ident *loc, int32_t gtid,
                                                struct clang_task *clang) {
  __kmpc_impl_atomic_store(&__ompwave_detach_marker, true, SCOPE_DEVICE);
  // This, and not the wait for the event, gives each thread a wave: only kernels that detach need
  // that.
  __ompwave_wait_for_thread();
  return task_of(clang);
}

EXTERN void omp_fulfill_event(uintptr_t event) {
  __kmpc_impl_release(SCOPE_DEVICE);
  __kmpc_impl_atomic_store(&((struct explicit_task *)event)->is_fulfilled, 1, SCOPE_DEVICE);
}

EXTERN int omp_in_final(void) {
  const struct task *current = current_task();
  return current && current->is_final;
}

EXTERN int omp_in_explicit_task(void) {
  const struct task *current = current_task();
  return current && current->is_explicit;
}

EXTERN int omp_get_max_task_priority(void) { return 0; }
