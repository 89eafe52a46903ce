// The task and taskwait constructs.
#include "tasks.h"

#include "bits.h"
#include "heap.h"
#include "indirect_lds.h"
#include "task_dependences.h"

DEVICE NOINLINE struct explicit_task *__ompwave_create_task(int32_t flags, size_t size,
                                                            size_t shareds_size) {
  size_t shareds_offset = offsetof(struct explicit_task, clang) + round_up(size, 16);
  struct explicit_task *task = allocate_or_stop(shareds_offset + shareds_size, "a task");
  const struct task *parent = __ompwave_current_task();
  *task = (struct explicit_task){
      .record = {.icvs = __ompwave_icvs(),
                 .taskgroup = parent ? parent->taskgroup : NULL,
                 .is_final = (flags & TASK_FINAL) || (parent && parent->is_final)},
      .size = size,
      .flags = flags,
      .clang.shareds = (char *)task + shareds_offset};
  return task;
}

DEVICE void __ompwave_destroy_privates(struct explicit_task *task) {
  if (task->flags & TASK_HAS_DESTRUCTORS)
    task->clang.destroy_privates(0, &task->clang);
}

// A task that had to wait still inherits from its parent as that was when it created the task.
static NOINLINE void begin_task(struct explicit_task *task) {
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
    __ompwave_adopt_unfinished_tasks(&task->record);
}

DEVICE void __ompwave_run_task(struct explicit_task *task) {
  begin_task(task);
  task->has_next_part = !__ompwave_taskgroup_is_cancelled();
  run_parts(task);
  end_task(task);
}

INLINE bool may_outlast_creation(const struct explicit_task *task) {
  return __ompwave_detach_is_used && ((task->flags & TASK_DETACHED) || has_unfinished_tasks());
}

INLINE void submit(struct explicit_task *task, struct dependences dependences) {
  if (may_outlast_creation(task)) {
    const struct task *parent = __ompwave_current_task();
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
  // A direct call, once this function is inlined.
  if (only_for_the_compiler()) {
    [[clang::noinline]] routine(gtid, &task->clang);
  }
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

EXTERN int32_t __kmpc_omp_task_with_deps(const struct ident *loc, int32_t gtid,
                                         struct clang_task *clang, int32_t count,
                                         const struct dependence *items, int32_t second_count,
                                         const struct dependence *second) {
  submit(task_of(clang), (struct dependences){items, (uint32_t)count});
  return 0;
}

// With a false `if` clause, clang calls the task's routine between these two.
EXTERN void __kmpc_omp_task_begin_if0(const struct ident *loc, int32_t gtid,
                                      struct clang_task *clang) {
  begin_task(task_of(clang));
}

EXTERN void __kmpc_omp_task_complete_if0(const struct ident *loc, int32_t gtid,
                                         struct clang_task *clang) {
  struct explicit_task *task = task_of(clang);
  run_parts(task);
  end_task(task);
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

EXTERN int omp_in_final(void) {
  const struct task *current = __ompwave_current_task();
  return current && current->is_final;
}

EXTERN int omp_in_explicit_task(void) {
  const struct task *current = __ompwave_current_task();
  return current && current->is_explicit;
}

EXTERN int omp_get_max_task_priority(void) { return 0; }
