// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The worker threads behind parallel_copy.
//
// One copy runs at a time. Its owner describes it and then publishes its slices in `unclaimed`. A
// thread reads the description only between claiming a slice and finishing it, and the owner
// returns only when all are finished. The owner takes slices too, so it never waits for a worker to
// wake.
#include "device/parallel_copy.h"

#include "common/clock.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

enum {
  SMALLEST_SHARED_COPY = 1 << 20,
  SLICE_SIZE = 64 << 10,
  MAX_WORKERS = 11,
  SPIN_NANOSECONDS = 200000, // longer than the pause between two pieces of a transfer
};

static cpu_set_t process_cpus;

static struct crew {
  pthread_mutex_t owner; // guards the fields down to `size`
  bool started;
  int worker_count;
  pthread_t workers[MAX_WORKERS];
  char *to;
  const char *from;
  size_t size;

  atomic_size_t unclaimed, unfinished; // slices
  atomic_int sleepers;
  atomic_bool stopping;
  pthread_mutex_t sleep_lock;
  pthread_cond_t wake;
} crew;

static void copy_slices(void) {
  size_t left = atomic_load(&crew.unclaimed);
  while (left > 0) {
    if (!atomic_compare_exchange_weak(&crew.unclaimed, &left, left - 1))
      continue;
    size_t offset = --left * SLICE_SIZE;
    size_t rest = crew.size - offset;
    memcpy(crew.to + offset, crew.from + offset, rest < SLICE_SIZE ? rest : SLICE_SIZE);
    atomic_fetch_sub(&crew.unfinished, 1);
  }
}

static bool is_called(void) { return atomic_load(&crew.unclaimed) || atomic_load(&crew.stopping); }

static void wait_for_call(void) {
  for (uint64_t end = monotonic_nanoseconds() + SPIN_NANOSECONDS; monotonic_nanoseconds() < end;)
    if (is_called())
      return;
  pthread_mutex_lock(&crew.sleep_lock);
  atomic_fetch_add(&crew.sleepers, 1);
  if (!is_called())
    pthread_cond_wait(&crew.wake, &crew.sleep_lock);
  atomic_fetch_sub(&crew.sleepers, 1);
  pthread_mutex_unlock(&crew.sleep_lock);
}

static void wake_workers(void) {
  if (atomic_load(&crew.sleepers) == 0)
    return;
  pthread_mutex_lock(&crew.sleep_lock);
  pthread_cond_broadcast(&crew.wake);
  pthread_mutex_unlock(&crew.sleep_lock);
}

static void *work(void *unused) {
  while (!atomic_load(&crew.stopping)) {
    copy_slices();
    wait_for_call();
  }
  return unused;
}

// The copy works with however many workers start.
static void start_workers(void) {
  // The program's signals are for its own threads, but a fault in its memory is raised where it is.
  sigset_t blocked, saved;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGSEGV);
  sigdelset(&blocked, SIGBUS);
  pthread_sigmask(SIG_SETMASK, &blocked, &saved);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setaffinity_np(&attributes, sizeof process_cpus, &process_cpus);

  int cpus = CPU_COUNT(&process_cpus);
  int wanted = cpus - cpus / 4 - 1;
  while (crew.worker_count < wanted && crew.worker_count < MAX_WORKERS &&
         pthread_create(&crew.workers[crew.worker_count], &attributes, work, NULL) == 0)
    pthread_setname_np(crew.workers[crew.worker_count++], "ompwave-copy");
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &saved, NULL);
  crew.started = true;
}

static void wait_for_slices(void) {
  uint64_t end = monotonic_nanoseconds() + SPIN_NANOSECONDS;
  while (atomic_load(&crew.unfinished) > 0)
    if (monotonic_nanoseconds() > end)
      sched_yield(); // a worker has lost its core in the middle of a slice
}

static void reset_crew(void) {
  crew = (struct crew){.owner = PTHREAD_MUTEX_INITIALIZER,
                       .sleep_lock = PTHREAD_MUTEX_INITIALIZER,
                       .wake = PTHREAD_COND_INITIALIZER};
}

// The CPUs are noted this early because OMP_PROC_BIND later binds each thread of the program to
// one.
__attribute__((constructor)) static void prepare_crew(void) {
  sched_getaffinity(0, sizeof process_cpus, &process_cpus);
  reset_crew();
  pthread_atfork(NULL, NULL, reset_crew); // a child has none of the workers
}

// `owner` stays locked, so that a later copy runs alone.
__attribute__((destructor)) static void stop_workers(void) {
  if (pthread_mutex_trylock(&crew.owner) != 0)
    return;
  atomic_store(&crew.stopping, true);
  wake_workers();
  for (int i = 0; i < crew.worker_count; i++)
    pthread_join(crew.workers[i], NULL);
}

void parallel_copy(void *to, const void *from, size_t size) {
  if (size < SMALLEST_SHARED_COPY || pthread_mutex_trylock(&crew.owner) != 0) {
    memcpy(to, from, size);
    return;
  }
  if (!crew.started)
    start_workers();
  crew.to = to;
  crew.from = from;
  crew.size = size;
  size_t slices = (size + SLICE_SIZE - 1) / SLICE_SIZE;
  atomic_store(&crew.unfinished, slices);
  atomic_store(&crew.unclaimed, slices);
  wake_workers();
  copy_slices();
  wait_for_slices();
  pthread_mutex_unlock(&crew.owner);
}
