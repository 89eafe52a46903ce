// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Workgroups are admitted in order while their GPU has room, and take turns in slices. One that is
// stuck is parked, and looked at again when others have run or time has passed. When all are parked
// the workers sleep, and judge whether anything can still release them.
#include "gpu/scheduler.h"

#include "gpu/front_end.h"
#include "gpu/report.h"
#include "gpu/shuffle.h"
#include "gpu/slice.h"
#include "gpu/stale_cache.h"
#include "gpu/units.h"
#include "gpu/workgroup_start.h"
#include "support/event.h"
#include "support/tsan.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>

// Finishing resident workgroups first keeps few of them in the host's memory and caches.
enum { SLICES_PER_ADMISSION = 8, SLICES_PER_PARKED_GROUP = 4 };

// Threads are looked at one by one, so a single look could miss one that wakes another.
enum { BLOCKED_HOST_SIGHTINGS = 3 };

#define HEADER_POLL_NS MILLISECOND
#define MIN_DOORBELL_POLL_NS (20 * MICROSECOND)
#define MAX_DOORBELL_POLL_NS (2 * MILLISECOND)
#define MIN_STALL_POLL_NS (50 * MICROSECOND)
#define MAX_STALL_POLL_NS (50 * MILLISECOND)
// How long a stall lasts before it is a deadlock: with the whole host waiting, and otherwise.
#define BLOCKED_HOST_GRACE_NS SECOND
#define BUSY_HOST_GRACE_NS (10 * SECOND)

// Guards all below.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t job_ended = PTHREAD_COND_INITIALIZER; // a halted dispatch, or a copy
static LIST_HEAD(, queue) queues;
static LIST_HEAD(, copy_engine) engines;
// Those with workgroups yet to start.
static TAILQ_HEAD(, dispatch) waiting = TAILQ_HEAD_INITIALIZER(waiting);
static workgroup_list runnable = TAILQ_HEAD_INITIALIZER(runnable);
static workgroup_list parked = TAILQ_HEAD_INITIALIZER(parked);
static unsigned runnable_count, parked_count;
static unsigned worker_count, worker_limit, workers_busy;
static unsigned slices_since_admission;
static uint64_t progress_since_unparking;
static uint64_t stalled_since, unpark_at; // the first is 0 unless all are stuck

static unsigned host_seen_blocked; // times, in this stall
static uint64_t idle_since;        // 0 unless the workers have found nothing to do
static bool has_poller;

static void *work(void *unused);

// A repeatable order, the model of the caches and the checks need a single worker.
static unsigned count_usable_cores(void) {
  cpu_set_t cores;
  if (machine.seeded || machine.stale_caches || machine.checks || machine.counts_file >= 0 ||
      sched_getaffinity(0, sizeof cores, &cores))
    return 1;
  return (unsigned)CPU_COUNT(&cores);
}

static void add_worker(void) {
  if (!worker_limit)
    worker_limit = count_usable_cores();
  if (worker_count < worker_limit) {
    worker_count++;
    start_thread(work, "sim-worker");
  }
}

static void note_progress(void) {
  progress_since_unparking++;
  stalled_since = 0;
}

static void unpark(void) {
  TAILQ_CONCAT(&runnable, &parked, link);
  runnable_count += parked_count;
  parked_count = 0;
  progress_since_unparking = 0;
}

static void finish_if_over(dispatch *launch) {
  if (launch->groups_resident || launch->groups_started < launch->group_count)
    return;
  if (launch->queue->halted)
    pthread_cond_broadcast(&job_ended);
  queue_finish_dispatch(launch);
}

static void drop_halted_dispatches(void) {
  for (dispatch *each = TAILQ_FIRST(&waiting), *next; each; each = next) {
    next = TAILQ_NEXT(each, link);
    if (each->queue->halted) {
      TAILQ_REMOVE(&waiting, each, link);
      each->groups_started = each->group_count;
      finish_if_over(each);
    }
  }
}

// One queue's barrier packet may open another's, so this goes on until nothing moves.
static void advance_queues(void) {
  for (bool moved = true; moved;) {
    moved = false;
    queue *each;
    LIST_FOREACH(each, &queues, link) {
      for (dispatch *launch; queue_advance(each, &launch); moved = true)
        if (launch)
          TAILQ_INSERT_TAIL(&waiting, launch, link);
    }
  }
  drop_halted_dispatches();
}

static copy_engine *ready_engine(void) {
  copy_engine *each;
  LIST_FOREACH(each, &engines, link) {
    if (!each->busy && each->is_ready(each))
      break;
  }
  return each;
}

static void begin_job(void) {
  workers_busy++;
  idle_since = 0;
  bool more = runnable_count || !TAILQ_EMPTY(&waiting) || ready_engine();
  bool wake = more && workers_busy < worker_count;
  if (more && !wake)
    add_worker();
  pthread_mutex_unlock(&lock);
  if (wake)
    event_notify_one(EVENT_WORK);
}

static void end_job(void) {
  pthread_mutex_lock(&lock);
  workers_busy--;
}

static bool make_a_copy(void) {
  copy_engine *engine = ready_engine();
  if (!engine)
    return false;
  engine->busy = true;
  begin_job();
  engine->advance(engine);
  end_job();
  engine->busy = false;
  pthread_cond_broadcast(&job_ended);
  note_progress();
  return true;
}

static void retire(dispatch *launch, unsigned unit) {
  units_release(launch, unit);
  launch->groups_resident--;
  finish_if_over(launch);
}

static void settle(workgroup *group, slice_result result) {
  if (result == SLICE_STUCK) {
    TAILQ_INSERT_TAIL(&parked, group, link);
    parked_count++;
    return;
  }
  note_progress();
  if (result != SLICE_ENDED) {
    slices_since_admission += result == SLICE_SLEPT ? SLICES_PER_ADMISSION : 1;
    TAILQ_INSERT_TAIL(&runnable, group, link);
    runnable_count++;
    return;
  }
  dispatch *launch = group->launch;
  unsigned unit = group->unit;
  for (unsigned i = 0; i < group->wave_count; i++) {
    const isa_counters *counters = &group->waves[i].isa.counters;
    launch->counters.instructions += counters->instructions;
    launch->counters.barriers += counters->barriers;
    launch->counters.atomics += counters->atomics;
  }
  workgroup_destroy(group);
  retire(launch, unit);
}

// Dispatches take turns, and each starts its workgroups in order.
static bool admit_a_group(void) {
  dispatch *launch;
  unsigned unit;
  TAILQ_FOREACH(launch, &waiting, link) {
    if (units_claim(launch, &unit))
      break;
  }
  slices_since_admission = 0;
  if (!launch)
    return false;
  uint64_t number = launch->groups_started++;
  launch->groups_resident++;
  TAILQ_REMOVE(&waiting, launch, link);
  if (launch->groups_started < launch->group_count)
    TAILQ_INSERT_TAIL(&waiting, launch, link);
  begin_job();
  workgroup *group = workgroup_create(launch, number, unit);
  if (!group)
    report_no_memory(launch);
  slice_result result = group ? workgroup_run_slice(group) : SLICE_ENDED;
  end_job();
  if (group)
    settle(group, result);
  else
    retire(launch, unit);
  return true;
}

static bool resume_a_group(void) {
  workgroup *group = TAILQ_FIRST(&runnable);
  if (!group)
    return false;
  for (unsigned skip = machine.seeded ? shuffle_below(MIN(runnable_count, 16)) : 0; skip; skip--)
    group = TAILQ_NEXT(group, link);
  TAILQ_REMOVE(&runnable, group, link);
  runnable_count--;
  begin_job();
  slice_result result = workgroup_run_slice(group);
  end_job();
  settle(group, result);
  return true;
}

static bool run_a_group(void) {
  if (parked_count && progress_since_unparking >= (uint64_t)SLICES_PER_PARKED_GROUP * parked_count)
    unpark();
  bool admit_first = machine.seeded && runnable_count
                         ? shuffle_below(2)
                         : slices_since_admission >= SLICES_PER_ADMISSION;
  return (admit_first && admit_a_group()) || resume_a_group() || admit_a_group();
}

static bool parked_groups_read_host_memory(void) {
  const workgroup *each;
  TAILQ_FOREACH(each, &parked, link) {
    if (each->spin.reads_host_memory)
      return true;
  }
  return false;
}

// A host thread that is not blocked may yet write what the waves wait for. It can do so at any time
// if that is host memory; device memory takes a copy or a kernel, for which it is given a while.
static void judge_stall(uint64_t now) {
  if (!stalled_since) {
    stalled_since = now;
    host_seen_blocked = 0;
  }
  if (now - stalled_since < BLOCKED_HOST_GRACE_NS)
    return;
  host_seen_blocked += other_threads_are_blocked();
  bool host_blocked = host_seen_blocked >= BLOCKED_HOST_SIGHTINGS;
  if (host_blocked ||
      (now - stalled_since >= BUSY_HOST_GRACE_NS && !parked_groups_read_host_memory()))
    report_deadlock(&parked, TAILQ_FIRST(&waiting), host_blocked);
}

// Gives how long to sleep before the parked workgroups need another look.
static uint64_t tend_parked_groups(void) {
  uint64_t now = now_ns();
  if (progress_since_unparking || (machine.stale_caches && stale_cache_drain())) {
    stalled_since = 0;
  } else if (!stalled_since || now >= unpark_at) {
    bool first = !stalled_since;
    judge_stall(now);
    unpark_at = now + MIN(MAX((now - stalled_since) / 4, MIN_STALL_POLL_NS), MAX_STALL_POLL_NS);
    if (first)
      return unpark_at - now;
  } else {
    return unpark_at - now;
  }
  unpark();
  return 0;
}

// The longer nothing has happened, the less often.
static uint64_t doorbell_poll_interval(void) {
  uint64_t now = now_ns();
  if (!idle_since)
    idle_since = now;
  return MIN(MAX((now - idle_since) / 8, MIN_DOORBELL_POLL_NS), MAX_DOORBELL_POLL_NS);
}

static void rest(uint32_t sample) {
  // The last worker to run out of work keeps the watch.
  uint64_t timeout = parked_count && !workers_busy ? tend_parked_groups() : FOREVER;
  queue *each;
  LIST_FOREACH(each, &queues, link) {
    if (queue_awaits_header(each))
      timeout = MIN(timeout, HEADER_POLL_NS);
  }
  if (!timeout)
    return;
  bool polls = front_end->needs_polling && !has_poller;
  if (polls)
    timeout = MIN(timeout, doorbell_poll_interval());
  has_poller |= polls;
  pthread_mutex_unlock(&lock);
  event_wait(EVENT_WORK, sample, timeout);
  pthread_mutex_lock(&lock);
  has_poller &= !polls;
}

static void *work(void *unused) {
  fesetenv(FE_DFL_ENV);
  tsan_ignore_accesses();
  pthread_mutex_lock(&lock);
  for (;;) {
    uint32_t sample = event_sample(EVENT_WORK);
    advance_queues();
    if (!make_a_copy() && !run_a_group())
      rest(sample);
  }
  return unused;
}

bool scheduler_add_queue(queue *added) {
  pthread_mutex_lock(&lock);
  unsigned count = 0;
  const queue *each;
  LIST_FOREACH(each, &queues, link) { count += each->gpu == added->gpu; }
  if (count < MAX_QUEUES) {
    LIST_INSERT_HEAD(&queues, added, link);
    // A doorbell can only wake a worker, so a second queue brings a second one.
    add_worker();
  }
  pthread_mutex_unlock(&lock);
  return count < MAX_QUEUES;
}

queue *scheduler_find_queue(const hsa_queue_t *handle) {
  pthread_mutex_lock(&lock);
  queue *each;
  LIST_FOREACH(each, &queues, link) {
    if (&each->shared->hsa_queue == handle)
      break;
  }
  pthread_mutex_unlock(&lock);
  return each;
}

static void stop(queue *stopped) {
  queue_halt(stopped);
  while (stopped->dispatches_in_flight) {
    note_progress();
    event_notify_one(EVENT_WORK);
    pthread_cond_wait(&job_ended, &lock);
  }
}

void scheduler_stop_queue(queue *stopped) {
  pthread_mutex_lock(&lock);
  stop(stopped);
  pthread_mutex_unlock(&lock);
}

void scheduler_remove_queue(queue *removed) {
  pthread_mutex_lock(&lock);
  stop(removed);
  LIST_REMOVE(removed, link);
  pthread_mutex_unlock(&lock);
}

void scheduler_stop_all_queues(void) {
  pthread_mutex_lock(&lock);
  queue *each;
  LIST_FOREACH(each, &queues, link) { stop(each); }
  pthread_mutex_unlock(&lock);
}

void scheduler_add_engine(copy_engine *added) {
  pthread_mutex_lock(&lock);
  LIST_INSERT_HEAD(&engines, added, link);
  add_worker();
  pthread_mutex_unlock(&lock);
}

void scheduler_remove_engine(copy_engine *removed) {
  pthread_mutex_lock(&lock);
  while (removed->busy)
    pthread_cond_wait(&job_ended, &lock);
  LIST_REMOVE(removed, link);
  pthread_mutex_unlock(&lock);
}

void scheduler_wake(void) { event_notify_one(EVENT_WORK); }
