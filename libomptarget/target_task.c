// Wraps libomp's creation and submission of tasks, and links each target task to its successor.
#include "target_task.h"

#include "lifetime.h"
#include "region.h"
#include "report.h"

#include <dlfcn.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_DEPENDENCES = 8, SLOT_COUNT = 256, FINISH_SECONDS = 10 };

// kmp_task_t and kmp_depend_info_t, as clang emits them.
struct task;
typedef int32_t task_entry(int32_t thread, struct task *task);
struct task {
  void *shareds;
  task_entry *entry;
  int32_t part;
  void *data[2];
};
enum { TASK_TIED = 1 };

struct dependence {
  uintptr_t address;
  size_t size;
  uint8_t kind;
};
enum { DEPEND_IN = 1, DEPEND_OUT = 2 };

typedef struct task *allocate_function(const struct ident *ident, int32_t thread, int32_t flags,
                                       size_t task_size, size_t shareds_size, task_entry *entry,
                                       int64_t device);
typedef int32_t submit_function(const struct ident *ident, int32_t thread, struct task *task,
                                int32_t count, struct dependence *list, int32_t unaliased_count,
                                struct dependence *unaliased_list);
EXPORT allocate_function __kmpc_omp_target_task_alloc;
EXPORT submit_function __kmpc_omp_task_with_deps;
int32_t __kmpc_global_thread_num(const struct ident *ident);
// An address inside the thread's current task, which tells that task from any other.
void **__kmpc_omp_get_target_async_handle_ptr(int32_t thread);

// What the runtime knows of a target task. It lies just before the task's shared variables.
struct record {
  task_entry *entry;
  const void *parent; // null unless it may have a successor
  int32_t dependence_count;
  struct dependence dependences[MOST_DEPENDENCES];
  // Set at most once. A successor cannot start, or go away, before this task ends.
  struct record *_Atomic successor;
  struct region *inherited;
};

static allocate_function *libomp_allocate;
static submit_function *libomp_submit;
static bool may_wrap, may_chain;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // guards the next three
static pthread_cond_t task_ended = PTHREAD_COND_INITIALIZER;
static uint64_t ended_count;
// Unfinished target tasks that are the last child with dependences of their parents, by parent. A
// collision only loses a link.
static struct record *_Atomic tails[SLOT_COUNT];

static _Atomic uint64_t created_count;
// The entries that have been seen to start a target region. Another may be a data directive, or
// the host's version of a region, and cannot inherit a queue.
static task_entry *_Atomic region_entries[SLOT_COUNT];
static _Thread_local struct record *current;

static size_t slot_of(uintptr_t address) {
  return (size_t)(address * UINT64_C(0x9e3779b97f4a7c15) >> 32) % SLOT_COUNT;
}

static void connect_once(void) {
  libomp_allocate =
      (allocate_function *)dlvsym(RTLD_DEFAULT, "__kmpc_omp_target_task_alloc", "VERSION");
  libomp_submit = (submit_function *)dlvsym(RTLD_DEFAULT, "__kmpc_omp_task_with_deps", "VERSION");
  if (!libomp_allocate || !libomp_submit) {
    fail("the OpenMP runtime has no target tasks: %s", dlerror());
    exit_with_failure(NULL);
  }
  // A cancelled task goes away without running.
  may_wrap = !omp_get_cancellation();
  // A link is sound only if no library can submit a sibling unseen.
  void *first = dlsym(dlopen(NULL, RTLD_LAZY), "__kmpc_omp_task_with_deps");
  may_chain = may_wrap && first && first != (void *)libomp_submit;
}

static void connect_to_libomp(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, connect_once);
}

static struct record *record_of(const struct task *task) {
  return (struct record *)task->shareds - 1;
}

static int32_t run_task(int32_t thread, struct task *task) {
  struct record *record = record_of(task), *outer = current;
  current = record;
  int32_t result = record->entry(thread, task);
  current = outer;
  region_finish(record->inherited);

  pthread_mutex_lock(&lock);
  struct record *_Atomic *tail = &tails[slot_of((uintptr_t)record->parent)];
  if (*tail == record)
    *tail = NULL;
  ended_count++;
  pthread_cond_broadcast(&task_ended);
  pthread_mutex_unlock(&lock);
  return result;
}

struct task *__kmpc_omp_target_task_alloc(const struct ident *ident, int32_t thread, int32_t flags,
                                          size_t task_size, size_t shareds_size, task_entry *entry,
                                          int64_t device) {
  connect_to_libomp();
  if (!may_wrap)
    return libomp_allocate(ident, thread, flags, task_size, shareds_size, entry, device);
  if (created_count++ == 0)
    watch_for_exit();
  struct task *task = libomp_allocate(ident, thread, flags, task_size,
                                      sizeof(struct record) + shareds_size, run_task, device);
  struct record *record = task->shareds;
  *record = (struct record){.entry = entry};
  task->shareds = record + 1;
  return task;
}

static bool keep_dependences(struct record *record, int32_t count, const struct dependence *list) {
  if (count > MOST_DEPENDENCES)
    return false;
  for (int32_t i = 0; i < count; i++) {
    if (!list[i].address || !list[i].kind || list[i].kind & ~(DEPEND_IN | DEPEND_OUT))
      return false;
    record->dependences[i] = list[i];
  }
  record->dependence_count = count;
  return true;
}

// The kinds, taken together, with which the task depends on this address.
static unsigned kinds_on(const struct record *record, uintptr_t address) {
  unsigned kinds = 0;
  for (int32_t i = 0; i < record->dependence_count; i++)
    if (record->dependences[i].address == address)
      kinds |= record->dependences[i].kind;
  return kinds;
}

// Whether `later` waits for `earlier`, and every task that will wait for `earlier` for `later` too.
static bool covers(const struct record *later, const struct record *earlier) {
  bool waits = false;
  for (int32_t i = 0; i < earlier->dependence_count; i++) {
    unsigned kinds = kinds_on(later, earlier->dependences[i].address);
    if (kinds & DEPEND_OUT)
      waits = true;
    else if (!kinds || earlier->dependences[i].kind & DEPEND_OUT)
      return false;
  }
  return waits;
}

// `record` is null for a task that cannot be part of a chain, which ends its parent's.
static void append(const void *parent, struct record *record) {
  struct record *_Atomic *slot = &tails[slot_of((uintptr_t)parent)];
  if (!record && !*slot)
    return;
  pthread_mutex_lock(&lock);
  struct record *tail = *slot;
  bool is_sibling = tail && tail->parent == parent;
  if (record && is_sibling && covers(record, tail))
    tail->successor = record;
  if (record)
    record->parent = parent;
  if (record || is_sibling)
    *slot = record;
  pthread_mutex_unlock(&lock);
}

int32_t __kmpc_omp_task_with_deps(const struct ident *ident, int32_t thread, struct task *task,
                                  int32_t count, struct dependence *list, int32_t unaliased_count,
                                  struct dependence *unaliased_list) {
  connect_to_libomp();
  if (may_chain) {
    bool can_link = task->entry == run_task && unaliased_count == 0 &&
                    keep_dependences(record_of(task), count, list);
    append((void *)__kmpc_omp_get_target_async_handle_ptr(thread),
           can_link ? record_of(task) : NULL);
  }
  return libomp_submit(ident, thread, task, count, list, unaliased_count, unaliased_list);
}

struct region *target_task_begin_region(void) {
  if (!current)
    return NULL;
  atomic_store_explicit(&region_entries[slot_of((uintptr_t)current->entry)], current->entry,
                        memory_order_relaxed);
  struct region *inherited = current->inherited;
  current->inherited = NULL;
  return inherited;
}

bool target_task_has_successor(void) {
  const struct record *successor = current ? current->successor : NULL;
  return successor && region_entries[slot_of((uintptr_t)successor->entry)] == successor->entry;
}

void target_task_hand_over(struct region *unfinished) {
  current->successor->inherited = unfinished;
}

bool finish_target_tasks(void) {
  uint64_t goal = created_count - (current != NULL);
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += FINISH_SECONDS;
  pthread_mutex_lock(&lock);
  while (ended_count < goal && pthread_cond_timedwait(&task_ended, &lock, &deadline) == 0)
    continue;
  bool gave_up = ended_count < goal;
  pthread_mutex_unlock(&lock);
  if (gave_up)
    report("target tasks were still unfinished %d seconds after exit or dlclose; put a taskwait "
           "before it",
           FINISH_SECONDS);
  // Other code may come to have these addresses.
  for (size_t i = 0; i < SLOT_COUNT; i++)
    region_entries[i] = NULL;
  return !gave_up;
}

struct spawned {
  void (*work)(void *argument);
  void *argument[];
};

static int32_t run_spawned(int32_t thread, struct task *task) {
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
  struct task *task = __kmpc_omp_target_task_alloc(&ident, thread, TASK_TIED, sizeof *task,
                                                   sizeof(struct spawned) + size, run_spawned, -1);
  struct spawned *spawned = task->shareds;
  spawned->work = work;
  memcpy((void *)spawned->argument, argument, size);
  __kmpc_omp_task_with_deps(&ident, thread, task, (int32_t)count, list, 0, NULL);
  free(list);
  return true;
}
