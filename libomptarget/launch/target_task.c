// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Wraps libomp's creation and submission of tasks, and runs the target tasks.
#include "launch/target_task.h"

#include "launch/region.h"
#include "launch/task_chain.h"
#include "support/array.h"
#include "support/process_state.h"
#include "support/report.h"
#include "support/settings.h"

#include <assert.h>
#include <dlfcn.h>
#include <omp.h>
#include <string.h>
#include <time.h>

enum { TASK_ALIGNMENT = 64, SLOT_COUNT = 1024, FINISH_SECONDS = 10 };

typedef struct clang_task *allocate_function(const struct ident *ident, int32_t thread,
                                             int32_t flags, size_t task_size, size_t shareds_size,
                                             task_function *entry, int64_t device);
typedef int32_t submit_function(const struct ident *ident, int32_t thread, struct clang_task *task,
                                int32_t count, struct dependence *list, int32_t unaliased_count,
                                struct dependence *unaliased_list);
typedef void group_function(const struct ident *ident, int32_t thread);
EXPORT allocate_function __kmpc_omp_target_task_alloc;
EXPORT submit_function __kmpc_omp_task_with_deps;
EXPORT group_function __kmpc_taskgroup;
int32_t __kmpc_global_thread_num(const struct ident *ident);
void **__kmpc_omp_get_target_async_handle_ptr(int32_t thread);

// A target task is one of two things, each just before the task's shared variables. A leader is in
// libomp's memory and has a chain. A member is in the runtime's, and libomp never sees it.
struct leader {
  task_function *entry; // null if it only stands for its first member
  struct chain chain;
};

struct member {
  struct chain_member link; // first, so that it converts to the member
  struct clang_task *task;
  task_function *entry;
  int32_t flags;
  int64_t device;
};

// The leader that this thread is running.
struct run {
  task_function *entry; // its own, or a member's
  struct region *unfinished;
};
static _Thread_local struct run *current;

static allocate_function *libomp_allocate;
static submit_function *libomp_submit;
static group_function *libomp_group;
static bool may_wrap, may_chain;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // guards ended_count
static pthread_cond_t leader_ended = PTHREAD_COND_INITIALIZER;
static uint64_t ended_count;
static _Atomic uint64_t created_count;

// Each construct has an entry of its own, and does the same every time. A set may forget.
typedef task_function *_Atomic entry_set[SLOT_COUNT];
// These were submitted with dependences, so libomp will hear of the next one only from the wrapper.
static entry_set dependent_entries;
// These began a target region. Any other may be a data directive, or a region's host version.
static entry_set region_entries;

static size_t slot_of(task_function *entry) {
  return (size_t)((uintptr_t)entry * UINT64_C(0x9e3779b97f4a7c15) >> 32) % SLOT_COUNT;
}

static bool set_has(entry_set set, task_function *entry) { return set[slot_of(entry)] == entry; }

static void set_add(entry_set set, task_function *entry) {
  if (!set_has(set, entry))
    set[slot_of(entry)] = entry;
}

static void *find_in_libomp(const char *name, bool *is_wrapped) {
  void *function = dlvsym(RTLD_DEFAULT, name, "VERSION");
  if (!function) {
    fail("the OpenMP runtime has no %s", name);
    exit_with_failure(NULL);
  }
  void *first = dlsym(dlopen(NULL, RTLD_LAZY), name);
  *is_wrapped &= first && first != function;
  return function;
}

static void connect_once(void) {
  // A chain is sound only if no library can submit a sibling or begin a taskgroup unseen.
  bool sees_all = true;
  libomp_allocate = (allocate_function *)find_in_libomp("__kmpc_omp_target_task_alloc", &sees_all);
  libomp_submit = (submit_function *)find_in_libomp("__kmpc_omp_task_with_deps", &sees_all);
  libomp_group = (group_function *)find_in_libomp("__kmpc_taskgroup", &sees_all);
  // A cancelled task goes away without running.
  may_wrap = !omp_get_cancellation();
  may_chain = may_wrap && sees_all;
}

static void connect_to_libomp(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, connect_once);
}

// An address inside the thread's current task, which tells that task from any other.
static const void *current_parent(int32_t thread) {
  return (void *)__kmpc_omp_get_target_async_handle_ptr(thread);
}

static struct leader *leader_of(const struct clang_task *task) {
  return (struct leader *)task->shareds - 1;
}

static struct region *take_unfinished(struct run *run) {
  struct region *unfinished = run->unfinished;
  run->unfinished = NULL;
  return unfinished;
}

static void run_body(struct run *run, int32_t thread, struct clang_task *task,
                     task_function *entry) {
  if (!set_has(region_entries, entry))
    region_finish(take_unfinished(run));
  run->entry = entry;
  entry(thread, task);
}

static void run_members(struct run *run, int32_t thread, struct chain_member *link) {
  while (link) {
    struct member *member = (struct member *)link;
    link = link->next;
    run_body(run, thread, member->task, member->entry);
    if (member->flags & TASK_HAS_DESTRUCTORS)
      member->task->destroy_privates(thread, member->task);
    free(member->task);
  }
}

static int32_t run_leader(int32_t thread, struct clang_task *task) {
  struct leader *leader = leader_of(task);
  struct run run = {0}, *outer = current;
  current = &run;
  if (leader->entry)
    run_body(&run, thread, task, leader->entry);
  // Tasks can still join while the last kernel is waited for.
  do {
    for (struct chain_member *members; (members = chain_take(&leader->chain));)
      run_members(&run, thread, members);
    region_finish(take_unfinished(&run));
  } while (!chain_close_if_empty(&leader->chain));
  current = outer;

  pthread_mutex_lock(&lock);
  ended_count++;
  pthread_cond_broadcast(&leader_ended);
  pthread_mutex_unlock(&lock);
  return 0;
}

static struct clang_task *create_leader(const struct ident *ident, int32_t thread, int32_t flags,
                                        size_t task_size, size_t shareds_size, task_function *entry,
                                        int64_t device) {
  if (created_count++ == 0)
    watch_for_exit();
  struct clang_task *task = libomp_allocate(
      ident, thread, flags, task_size, sizeof(struct leader) + shareds_size, run_leader, device);
  struct leader *leader = task->shareds;
  *leader = (struct leader){.entry = entry};
  task->shareds = leader + 1;
  return task;
}

static size_t aligned(size_t size) {
  return (size + TASK_ALIGNMENT - 1) / TASK_ALIGNMENT * TASK_ALIGNMENT;
}

// A member's task has no routine, which tells it from libomp's. Null if there is no memory.
static struct clang_task *create_member(int32_t flags, size_t task_size, size_t shareds_size,
                                        task_function *entry, int64_t device) {
  size_t shareds_offset = aligned(task_size + sizeof(struct member));
  struct clang_task *task = aligned_alloc(TASK_ALIGNMENT, shareds_offset + aligned(shareds_size));
  if (!task)
    return NULL;
  *task = (struct clang_task){.shareds = (char *)task + shareds_offset};
  ((struct member *)task->shareds)[-1] = (struct member){{NULL}, task, entry, flags, device};
  return task;
}

struct clang_task *__kmpc_omp_target_task_alloc(const struct ident *ident, int32_t thread,
                                                int32_t flags, size_t task_size,
                                                size_t shareds_size, task_function *entry,
                                                int64_t device) {
  connect_to_libomp();
  if (!may_wrap)
    return libomp_allocate(ident, thread, flags, task_size, shareds_size, entry, device);
  // A tool expects libomp to tell it of every task.
  observer_start();
  struct clang_task *task = NULL;
  if (set_has(dependent_entries, entry) && !observed())
    task = create_member(flags, task_size, shareds_size, entry, device);
  return task ? task : create_leader(ident, thread, flags, task_size, shareds_size, entry, device);
}

// The task to hand to libomp, or null if this one has joined a chain.
static struct clang_task *enter_in_chains(const struct ident *ident, int32_t thread,
                                          struct clang_task *task,
                                          const struct submission *submission) {
  struct member *member = task->routine ? NULL : (struct member *)task->shareds - 1;
  if (chain_join(submission, member ? &member->link : NULL))
    return NULL;
  if (member) {
    task = create_leader(ident, thread, member->flags & ~TASK_HAS_DESTRUCTORS, sizeof *task, 0,
                         NULL, member->device);
    leader_of(task)->chain.first = leader_of(task)->chain.last = &member->link;
  } else if (task->routine == run_leader) {
    set_add(dependent_entries, leader_of(task)->entry);
  }
  if (task->routine == run_leader)
    chain_open(&leader_of(task)->chain, submission);
  return task;
}

int32_t __kmpc_omp_task_with_deps(const struct ident *ident, int32_t thread,
                                  struct clang_task *task, int32_t count, struct dependence *list,
                                  int32_t unaliased_count, struct dependence *unaliased_list) {
  connect_to_libomp();
  bool is_target_task = !task->routine || task->routine == run_leader;
  if (may_chain && (is_target_task || any_chain_is_open())) {
    struct submission submission = {current_parent(thread), default_device_number(), count, list};
    if (unaliased_count) {
      static const struct dependence everything = {.kind = DEPEND_ALL_MEMORY};
      submission.count = 1;
      submission.dependences = &everything;
    }
    task = enter_in_chains(ident, thread, task, &submission);
  }
  return task ? libomp_submit(ident, thread, task, count, list, unaliased_count, unaliased_list)
              : 0;
}

// The group's end would not wait for a task that had joined a chain from before the group.
void __kmpc_taskgroup(const struct ident *ident, int32_t thread) {
  connect_to_libomp();
  if (any_chain_is_open())
    chain_close_all(current_parent(thread));
  libomp_group(ident, thread);
}

struct region *target_task_begin_region(void) {
  if (!current)
    return NULL;
  set_add(region_entries, current->entry);
  return take_unfinished(current);
}

bool in_target_task(void) { return current != NULL; }

void target_task_keep(struct region *unfinished) {
  assert(current && !current->unfinished);
  current->unfinished = unfinished;
}

bool finish_target_tasks(void) {
  uint64_t goal = created_count - (current != NULL);
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += FINISH_SECONDS;
  pthread_mutex_lock(&lock);
  while (ended_count < goal && pthread_cond_timedwait(&leader_ended, &lock, &deadline) == 0)
    continue;
  bool gave_up = ended_count < goal;
  pthread_mutex_unlock(&lock);
  if (gave_up)
    report("target tasks were still unfinished %d seconds after exit or dlclose; put a taskwait "
           "before it",
           FINISH_SECONDS);
  // Other code may come to have these addresses.
  for (size_t i = 0; i < SLOT_COUNT; i++)
    dependent_entries[i] = region_entries[i] = NULL;
  return !gave_up;
}

struct spawned {
  void (*work)(void *argument);
  void *argument[];
};

static int32_t run_spawned(int32_t thread, struct clang_task *task) {
  (void)thread;
  struct spawned *spawned = task->shareds;
  spawned->work((void *)spawned->argument);
  return 0;
}

// A depend object points to its dependences, and the address of the one before them is their
// number.
static size_t dependences_in(const void *object) {
  return ((const struct dependence *)object)[-1].address;
}

bool target_task_spawn(void (*work)(void *argument), const void *argument, size_t size,
                       int depend_count, void *const *depend_objects) {
  size_t count = 0;
  for (int i = 0; i < depend_count; i++)
    count += dependences_in(depend_objects[i]);
  struct dependence *list = calloc(count + 1, sizeof *list), *end = list;
  if (!list)
    return false;
  for (int i = 0; i < depend_count; i++)
    end = mempcpy(end, depend_objects[i], dependences_in(depend_objects[i]) * sizeof *list);

  static const struct ident ident = {.location = ";unknown;unknown;0;0;;"};
  int32_t thread = __kmpc_global_thread_num(&ident);
  struct clang_task *task = __kmpc_omp_target_task_alloc(
      &ident, thread, TASK_TIED, sizeof *task, sizeof(struct spawned) + size, run_spawned, -1);
  struct spawned *spawned = task->shareds;
  spawned->work = work;
  memcpy((void *)spawned->argument, argument, size);
  __kmpc_omp_task_with_deps(&ident, thread, task, (int32_t)count, list, 0, NULL);
  free(list);
  return true;
}
