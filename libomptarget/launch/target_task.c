// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Wraps libomp's creation and submission of tasks, and runs the target tasks.
#include "launch/target_task.h"

#include "checks/checks.h"
#include "launch/carrier.h"
#include "launch/libomp.h"
#include "launch/region.h"
#include "support/array.h"
#include "support/process_state.h"
#include "support/report.h"
#include "support/settings.h"

#include <assert.h>
#include <string.h>

enum { TASK_ALIGNMENT = 64, SLOT_COUNT = 1024, FINISH_SECONDS = 10 };

EXPORT allocate_function __kmpc_omp_target_task_alloc;
EXPORT submit_function __kmpc_omp_task;
EXPORT submit_after_function __kmpc_omp_task_with_deps;
EXPORT group_function __kmpc_taskgroup;

// A target task is in the runtime's memory, with this just before its shared variables. libomp
// never sees it. It has no routine, which tells it from libomp's tasks.
struct member {
  struct chain_member link; // first, so that it converts to the member
  struct clang_task *task;
  task_function *entry;
  int32_t flags;
  uint64_t time; // from checks_note_task
};

// The chain that this thread is running.
struct run {
  task_function *entry; // of the member
  uint64_t time;        // likewise
  struct region *unfinished;
};
static _Thread_local struct run *current;

// The entries that have begun a target region, as each then does every time. Any other may be a
// data directive, or a region's host version. The set may forget.
static task_function *_Atomic region_entries[SLOT_COUNT];

static task_function *_Atomic *slot_of(task_function *entry) {
  return &region_entries[((uintptr_t)entry * UINT64_C(0x9e3779b97f4a7c15) >> 32) % SLOT_COUNT];
}

static struct region *take_unfinished(struct run *run) {
  struct region *unfinished = run->unfinished;
  run->unfinished = NULL;
  return unfinished;
}

static void run_members(struct run *run, int32_t thread, struct chain_member *link,
                        bool is_cancelled) {
  while (link) {
    struct member *member = (struct member *)link;
    link = link->next;
    if (*slot_of(member->entry) != member->entry)
      region_finish(take_unfinished(run));
    run->entry = member->entry;
    run->time = member->time;
    if (!is_cancelled)
      member->entry(thread, member->task);
    if (member->flags & TASK_HAS_DESTRUCTORS)
      member->task->destroy_privates(thread, member->task);
    free(member->task);
  }
}

static void run_chain(void *chain, int32_t thread, bool is_cancelled) {
  struct run run = {0}, *outer = current;
  current = &run;
  // Tasks can still join while the last kernel is waited for.
  do {
    for (struct chain_member *members; (members = chain_take(chain));)
      run_members(&run, thread, members, is_cancelled);
    region_finish(take_unfinished(&run));
  } while (!chain_close_if_empty(chain));
  current = outer;
  free(chain);
}

// clang's code cannot be told of a failure.
static void *check_allocation(void *block) {
  if (!block) {
    fail("no host memory left for a target task");
    exit_with_failure(NULL);
  }
  return block;
}

static size_t aligned(size_t size) {
  return (size + TASK_ALIGNMENT - 1) / TASK_ALIGNMENT * TASK_ALIGNMENT;
}

struct clang_task *__kmpc_omp_target_task_alloc(const struct ident *ident, int32_t thread,
                                                int32_t flags, size_t task_size,
                                                size_t shareds_size, task_function *entry,
                                                int64_t device) {
  (void)ident, (void)thread, (void)device;
  size_t shareds_offset = aligned(task_size + sizeof(struct member));
  struct clang_task *task =
      check_allocation(aligned_alloc(TASK_ALIGNMENT, shareds_offset + aligned(shareds_size)));
  *task = (struct clang_task){.shareds = (char *)task + shareds_offset};
  ((struct member *)task->shareds)[-1] =
      (struct member){{NULL}, task, entry, flags, maps_are_checked() ? checks_note_task() : 0};
  return task;
}

static bool is_target_task(const struct clang_task *task) { return !task->routine; }

// A chain is sound only if no library can submit a sibling or begin a taskgroup unseen, and if no
// part of it can be cancelled. A tool expects libomp to tell it of every task.
static bool may_chain(void) { return libomp()->is_hidden && !libomp()->may_cancel && !observed(); }

static void submit_target_task(const struct ident *ident, int32_t thread, struct clang_task *task,
                               int32_t count, struct dependence *list) {
  observer_start();
  struct submission submission = {ident, thread, current_task_of(thread), default_device_number(),
                                  count, list};
  struct chain_member *member = &((struct member *)task->shareds)[-1].link;
  bool chains = count && may_chain();
  if (count && any_chain_is_open() && chain_join(&submission, chains ? member : NULL))
    return;
  struct chain *chain = check_allocation(calloc(1, sizeof *chain));
  chain->first = chain->last = member;
  if (chains)
    chain_open(chain, &submission);
  carrier_submit(&submission, run_chain, chain);
}

int32_t __kmpc_omp_task(const struct ident *ident, int32_t thread, struct clang_task *task) {
  if (!is_target_task(task))
    return libomp()->submit(ident, thread, task);
  submit_target_task(ident, thread, task, 0, NULL);
  return 0;
}

// No compiler passes unaliased dependences. They are taken for one on all memory.
int32_t __kmpc_omp_task_with_deps(const struct ident *ident, int32_t thread,
                                  struct clang_task *task, int32_t count, struct dependence *list,
                                  int32_t unaliased_count, struct dependence *unaliased_list) {
  struct dependence everything = {.address = UINTPTR_MAX, .kind = DEPEND_ALL_MEMORY};
  struct submission submission = {.thread = thread,
                                  .parent = current_task_of(thread),
                                  .count = unaliased_count ? 1 : count,
                                  .dependences = unaliased_count ? &everything : list};
  if (is_target_task(task)) {
    submit_target_task(ident, thread, task, submission.count, submission.dependences);
    return 0;
  }
  if (any_chain_is_open())
    chain_join(&submission, NULL);
  carriers_expect_sibling(thread, submission.parent);
  return libomp()->submit_after(ident, thread, task, count, list, unaliased_count, unaliased_list);
}

// The group's end would not wait for a task that had joined a chain from before the group.
void __kmpc_taskgroup(const struct ident *ident, int32_t thread) {
  if (any_chain_is_open())
    chain_close_all(current_task_of(thread));
  libomp()->begin_group(ident, thread);
}

struct region *target_task_begin_region(void) {
  if (!current)
    return NULL;
  if (*slot_of(current->entry) != current->entry)
    *slot_of(current->entry) = current->entry;
  return take_unfinished(current);
}

void target_task_note_nowait(void) {
  if (!current)
    note_libomp_helpers();
}

uint64_t target_task_time(void) { return current ? current->time : 0; }

bool in_target_task(void) { return current != NULL; }

void target_task_keep(struct region *unfinished) {
  assert(current && !current->unfinished);
  current->unfinished = unfinished;
}

bool finish_target_tasks(void) {
  bool are_finished = carriers_wait(current != NULL, FINISH_SECONDS);
  if (!are_finished)
    report("target tasks were still unfinished %d seconds after exit or dlclose; put a taskwait "
           "before it",
           FINISH_SECONDS);
  // Other code may come to have these addresses.
  for (size_t i = 0; i < SLOT_COUNT; i++)
    region_entries[i] = NULL;
  return are_finished;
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

  int32_t thread = __kmpc_global_thread_num(&runtime_ident);
  struct clang_task *task =
      __kmpc_omp_target_task_alloc(&runtime_ident, thread, TASK_TIED, sizeof *task,
                                   sizeof(struct spawned) + size, run_spawned, -1);
  struct spawned *spawned = task->shareds;
  spawned->work = work;
  memcpy((void *)spawned->argument, argument, size);
  __kmpc_omp_task_with_deps(&runtime_ident, thread, task, (int32_t)count, list, 0, NULL);
  free(list);
  return true;
}
