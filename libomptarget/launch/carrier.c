// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Submits carriers, completes them, and waits for them.
//
// Whoever completes a task in libomp also starts the siblings that waited for it. A helper may
// start carriers, so dependent target tasks advance while the program's threads are busy. It may
// not start the program's own tasks, which belong to a team. So where such siblings exist, the
// helper only tells the team, which completes the carrier at its next task scheduling point.
//
// The first way needs a proxy task, and libomp reads a proxy once more after starting it. So only
// the runtime's own calls may start one, and it is not completed before they return.
#include "launch/carrier.h"

#include "launch/helper_threads.h"
#include "launch/libomp.h"
#include "observe/observer.h"
#include "support/process_state.h"
#include "support/settings.h"

#include <omp.h>
#include <pthread.h>
#include <time.h>

// Bits that libomp defines beside those of task_abi.h.
enum { TASK_AT_ONCE = 0x4, TASK_PROXY = 0x10, DEPEND_MUTEXINOUTSET = 0x4 };
enum { FAMILY_COUNT = 256 };

enum carrier_kind {
  CARRIER_PROXY,         // a helper does the work, and completes the task
  CARRIER_DETACHED,      // a helper does the work, and the team completes the task
  CARRIER_IN_TEAM,       // an ordinary task, which does the work itself
  CARRIER_LIBOMP_HELPER, // likewise, on one of libomp's helper threads
};

struct tally {
  _Atomic uint64_t submitted, ended; // `ended` changes only under the lock
};

// It is its task's shared variables.
struct carrier {
  struct job job; // first, so that it converts to the carrier
  struct clang_task *task;
  enum carrier_kind kind;
  carried_work *work;
  void *argument;
  const void *parent;
  int default_device;
  struct tally *creator; // that thread's, which does not end before the carrier
  uintptr_t event;
  bool has_started;

  // Guarded by the lock.
  bool is_listed;
  LIST_ENTRY(carrier) relatives;
};

// The children of the tasks whose addresses have one hash.
struct family {
  atomic_bool has_had_siblings; // that have dependences and are no carriers
  LIST_HEAD(, carrier) proxies; // that have dependences, and no fence after them
};

// A helper holds the lock while it completes a carrier, since libomp lets the parent go on before
// it has started the siblings.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t one_ended = PTHREAD_COND_INITIALIZER;
static struct family families[FAMILY_COUNT];
static struct tally of_process;
static _Thread_local struct tally of_thread;
static _Thread_local struct carrier *being_submitted; // a proxy, until this thread starts it
static atomic_bool has_libomp_helpers;

void note_libomp_helpers(void) { has_libomp_helpers = true; }

bool libomp_has_helpers(void) { return has_libomp_helpers; }

static struct family *family_of(const void *parent) {
  return &families[((uintptr_t)parent * UINT64_C(0x9e3779b97f4a7c15) >> 32) % FAMILY_COUNT];
}

static void unlist(struct carrier *carrier) {
  if (carrier->is_listed)
    LIST_REMOVE(carrier, relatives);
  carrier->is_listed = false;
}

static void end_carrier(struct carrier *carrier, int32_t thread) {
  if (process_is_forked())
    return;
  struct tally *creator = carrier->creator;
  pthread_mutex_lock(&lock);
  unlist(carrier);
  if (carrier->kind == CARRIER_DETACHED)
    omp_fulfill_event((omp_event_handle_t)carrier->event);
  else if (carrier->kind == CARRIER_PROXY)
    __kmpc_proxy_task_completed(thread, carrier->task);
  creator->ended++;
  of_process.ended++;
  pthread_cond_broadcast(&one_ended);
  pthread_mutex_unlock(&lock);
}

static void work_on_helper(struct job *job, int32_t thread) {
  struct carrier *carrier = (struct carrier *)job;
  omp_set_default_device(carrier->default_device);
  carrier->work(carrier->argument, thread, false);
  end_carrier(carrier, thread);
}

static int32_t start_carrier(int32_t thread, struct clang_task *task) {
  struct carrier *carrier = task->shareds;
  carrier->has_started = true;
  if (carrier == being_submitted) {
    being_submitted = NULL;
  } else if (carrier->kind == CARRIER_PROXY || carrier->kind == CARRIER_DETACHED) {
    helpers_run(&carrier->job);
  } else {
    carrier->work(carrier->argument, thread, false);
    end_carrier(carrier, thread);
  }
  return 0;
}

// libomp does not start a cancelled task, but it does call its destructor.
static int32_t end_if_cancelled(int32_t thread, struct clang_task *task) {
  struct carrier *carrier = task->shareds;
  if (!carrier->has_started) {
    carrier->work(carrier->argument, thread, true);
    end_carrier(carrier, thread);
  }
  return 0;
}

static int32_t do_nothing(int32_t thread, struct clang_task *task) {
  (void)thread, (void)task;
  return 0;
}

static struct clang_task *create_empty_task(int32_t thread, int32_t flags) {
  return __kmpc_omp_task_alloc(&runtime_ident, thread, TASK_TIED | flags, sizeof(struct clang_task),
                               0, do_nothing);
}

static uintptr_t event_of(int32_t thread, struct clang_task *task) {
  return (uintptr_t)__kmpc_task_allow_completion_event(&runtime_ident, thread, task);
}

struct wait {
  struct tally *tally;
  uint64_t goal;
  const struct timespec *deadline; // null for none
  uintptr_t event;
};

static bool is_over(const struct wait *wait) {
  pthread_mutex_lock(&lock);
  bool is_met = wait->tally->ended >= wait->goal;
  pthread_mutex_unlock(&lock);
  return is_met;
}

static void *wait_and_fulfil(void *argument) {
  const struct wait *wait = argument;
  pthread_mutex_lock(&lock);
  for (int error = 0; !error && wait->tally->ended < wait->goal;)
    error = wait->deadline ? pthread_cond_timedwait(&one_ended, &lock, wait->deadline)
                           : pthread_cond_wait(&one_ended, &lock);
  pthread_mutex_unlock(&lock);
  omp_fulfill_event((omp_event_handle_t)wait->event);
  return NULL;
}

// A carrier may need this thread to complete or run a sibling. So the thread stays at the end of a
// taskgroup, where it runs tasks, while another does the waiting.
static bool wait_as_task(struct wait wait) {
  if (is_over(&wait))
    return true;
  int32_t thread = __kmpc_global_thread_num(&runtime_ident);
  libomp()->begin_group(&runtime_ident, thread);
  struct clang_task *task = create_empty_task(thread, TASK_DETACHED | TASK_AT_ONCE);
  wait.event = event_of(thread, task);
  libomp()->submit(&runtime_ident, thread, task);
  pthread_t waiter;
  bool has_waiter = pthread_create(&waiter, NULL, wait_and_fulfil, &wait) == 0;
  if (!has_waiter)
    wait_and_fulfil(&wait);
  __kmpc_end_taskgroup(&runtime_ident, thread);
  if (has_waiter)
    pthread_join(waiter, NULL);
  return is_over(&wait);
}

// libomp would wait for the thread's tasks too, but with a lock that a new helper needs.
static void end_thread(void *unused) {
  (void)unused;
  if (!process_is_forked() && !is_main_thread())
    wait_as_task((struct wait){.tally = &of_thread, .goal = of_thread.submitted});
}

static void count_submission(void) {
  if (of_process.submitted++ == 0) {
    watch_for_exit();
    watch_for_fork();
    pthread_atfork(NULL, NULL, chains_forget);
  }
  if (of_thread.submitted++ == 0)
    at_thread_end(end_thread);
}

static enum carrier_kind choose_kind(const struct submission *submission) {
  // A barrier does not wait for a task that is outside the team and whose parent has ended.
  if (process_is_forked() || settings()->helper_threads == 0 || omp_in_explicit_task())
    return CARRIER_IN_TEAM;
  // No other kind is reported to a tool as the deferred task that it is.
  if (observed_by_tool())
    return CARRIER_LIBOMP_HELPER;
  // A cancelled proxy would never end. And libomp hands a proxy's memory back to its creator long
  // after, when a thread of the program's own may be gone.
  if (libomp()->may_cancel || (!is_main_thread() && omp_get_thread_num() == 0))
    return CARRIER_DETACHED;
  bool may_have_siblings = !libomp()->is_hidden || family_of(submission->parent)->has_had_siblings;
  return submission->count && may_have_siblings ? CARRIER_DETACHED : CARRIER_PROXY;
}

static struct clang_task *create_task(const struct submission *submission, enum carrier_kind kind) {
  int32_t flags = TASK_TIED;
  if (kind == CARRIER_PROXY)
    flags |= TASK_PROXY;
  if (kind == CARRIER_DETACHED)
    flags |= TASK_DETACHED | TASK_AT_ONCE;
  if (libomp()->may_cancel)
    flags |= TASK_HAS_DESTRUCTORS;
  if (kind != CARRIER_LIBOMP_HELPER)
    return __kmpc_omp_task_alloc(submission->ident, submission->thread, flags,
                                 sizeof(struct clang_task), sizeof(struct carrier), start_carrier);
  note_libomp_helpers();
  return libomp()->allocate_target_task(submission->ident, submission->thread, flags,
                                        sizeof(struct clang_task), sizeof(struct carrier),
                                        start_carrier, submission->default_device);
}

static void submit_task(const struct submission *submission, struct clang_task *task) {
  if (submission->count)
    libomp()->submit_after(submission->ident, submission->thread, task, submission->count,
                           submission->dependences, 0, NULL);
  else
    libomp()->submit(submission->ident, submission->thread, task);
}

// A task that starts as soon as it is ready takes no mutex.
static void order_mutexes(const struct submission *submission) {
  for (int32_t i = 0; i < submission->count; i++)
    if (submission->dependences[i].kind == DEPEND_MUTEXINOUTSET)
      submission->dependences[i].kind = DEPEND_IN | DEPEND_OUT;
}

static void submit_proxy(const struct submission *submission, struct carrier *carrier) {
  if (submission->count) {
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&family_of(submission->parent)->proxies, carrier, relatives);
    carrier->is_listed = true;
    pthread_mutex_unlock(&lock);
  }
  order_mutexes(submission);
  being_submitted = carrier;
  submit_task(submission, carrier->task);
  if (!being_submitted)
    helpers_run(&carrier->job);
  being_submitted = NULL;
}

// taskwait stops waiting for a detached task before the team has completed it, and in a team of one
// thread would then miss its dependent siblings. An empty task that depends on it keeps the wait
// going. libomp counts that task only if it is created while the other is unfinished.
static void submit_detached(const struct submission *submission, struct carrier *carrier) {
  int32_t thread = submission->thread;
  struct clang_task *task = carrier->task, *follower = create_empty_task(thread, 0);
  carrier->event = event_of(thread, task);
  order_mutexes(submission);
  struct dependence own = {(uintptr_t)task, 1, DEPEND_IN | DEPEND_OUT};
  libomp()->submit_after(submission->ident, thread, task, submission->count,
                         submission->dependences, 1, &own);
  libomp()->submit_after(&runtime_ident, thread, follower, 1, &own, 0, NULL);
}

static void submit_as(enum carrier_kind kind, const struct submission *submission,
                      carried_work *work, void *argument) {
  if (!process_is_forked())
    count_submission();
  struct clang_task *task = create_task(submission, kind);
  task->destroy_privates = end_if_cancelled;
  struct carrier *carrier = task->shareds;
  *carrier = (struct carrier){.job = {.run = work_on_helper},
                              .task = task,
                              .kind = kind,
                              .work = work,
                              .argument = argument,
                              .parent = submission->parent,
                              .default_device = submission->default_device,
                              .creator = &of_thread};
  if (kind == CARRIER_PROXY)
    submit_proxy(submission, carrier);
  else if (kind == CARRIER_DETACHED)
    submit_detached(submission, carrier);
  else
    submit_task(submission, task);
}

void carrier_submit(const struct submission *submission, carried_work *work, void *argument) {
  submit_as(choose_kind(submission), submission, work, argument);
}

// True if there were any. Also waits for a proxy that is being completed.
static bool unlist_proxies(struct family *family, const void *parent) {
  bool has_found = false;
  pthread_mutex_lock(&lock);
  for (struct carrier *carrier = LIST_FIRST(&family->proxies), *next; carrier; carrier = next) {
    next = LIST_NEXT(carrier, relatives);
    if (carrier->parent == parent) {
      unlist(carrier);
      has_found = true;
    }
  }
  pthread_mutex_unlock(&lock);
  return has_found;
}

static void carry_nothing(void *argument, int32_t thread, bool is_cancelled) {
  (void)argument, (void)thread, (void)is_cancelled;
}

// The first such sibling finds proxies in flight. A fence, which depends on all memory, goes
// between them and whatever follows.
void carriers_expect_sibling(int32_t thread, const void *parent) {
  struct family *family = family_of(parent);
  if (!family->has_had_siblings)
    family->has_had_siblings = true;
  if (of_thread.ended == of_thread.submitted || process_is_forked() ||
      !unlist_proxies(family, parent))
    return;
  struct dependence everything = {.address = UINTPTR_MAX, .kind = DEPEND_ALL_MEMORY};
  struct submission fence = {&runtime_ident, thread, parent, .count = 1,
                             .dependences = &everything};
  submit_as(CARRIER_DETACHED, &fence, carry_nothing, NULL);
}

bool carriers_wait(unsigned running, int seconds) {
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += seconds;
  return wait_as_task((struct wait){
      .tally = &of_process, .goal = of_process.submitted - running, .deadline = &deadline});
}

void carriers_end(void) {
  if (is_over(&(struct wait){.tally = &of_process, .goal = of_process.submitted}))
    helpers_end();
}
