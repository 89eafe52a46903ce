// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The pool of work records and their signals, which all devices share, and their timestamps.
#include "work.h"

#include "common/clock.h"
#include "common/driver.h"
#include "objects.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct work *free_work, *all_work; // guarded by `lock`

// One reading of both clocks, taken when times are first asked for. Guarded by `lock` until then.
static struct {
  uint64_t frequency, ticks, nanoseconds;
  bool started;
} timing;

static enum status start_timing(void) {
  TRY(HSA(amd_profiling_async_copy_enable, true));
  TRY(HSA(system_get_info, HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &timing.frequency));
  TRY(HSA(system_get_info, HSA_SYSTEM_INFO_TIMESTAMP, &timing.ticks));
  timing.nanoseconds = monotonic_nanoseconds();
  timing.started = true;
  return STATUS_OK;
}

static uint64_t ticks_to_nanoseconds(uint64_t ticks) {
  __int128 elapsed = (int64_t)(ticks - timing.ticks);
  return timing.nanoseconds + (uint64_t)(elapsed * 1000000000 / timing.frequency);
}

enum status read_work_times(const struct work *work) {
  const struct work_plan *plan = &work->plan;
  if (!plan->times)
    return STATUS_OK;
  union {
    hsa_amd_profiling_dispatch_time_t kernel;
    hsa_amd_profiling_async_copy_time_t copy;
  } ticks = {0};
  if (plan->kernel)
    TRY(HSA(amd_profiling_get_dispatch_time, plan->device->gpu->agent, work->signal,
            &ticks.kernel));
  else
    TRY(HSA(amd_profiling_get_async_copy_time, work->signal, &ticks.copy));
  plan->times->start = ticks_to_nanoseconds(ticks.kernel.start);
  plan->times->end = ticks_to_nanoseconds(ticks.kernel.end);
  return STATUS_OK;
}

static enum status make_work(void) {
  struct work *work = calloc(1, sizeof *work);
  if (!work)
    return out_of_host_memory();
  enum status status = HSA(signal_create, 0, 0, NULL, &work->signal);
  if (status != STATUS_OK) {
    free(work);
    return status;
  }
  work->next_made = all_work;
  all_work = free_work = work;
  return STATUS_OK;
}

static struct work *hold_locked(struct work *work) {
  if (work)
    work->holders++;
  return work;
}

static void drop_locked(struct work *work) {
  if (work && --work->holders == 0) {
    work->next_free = free_work;
    free_work = work;
  }
}

static enum status begin_locked(const struct work_plan *plan, struct work **work) {
  if (plan->times && !timing.started)
    TRY(start_timing());
  if (!free_work)
    TRY(make_work());
  *work = hold_locked(free_work);
  free_work = free_work->next_free;
  (*work)->plan = *plan;
  (*work)->refusal = HSA_STATUS_SUCCESS;
  for (int i = 0; i < MAX_AWAITED; i++)
    hold_locked(plan->awaited[i]);
  hsa.signal_store_relaxed((*work)->signal, 1);
  return STATUS_OK;
}

enum status begin_work(const struct work_plan *plan, struct work **work) {
  pthread_mutex_lock(&lock);
  enum status status = begin_locked(plan, work);
  pthread_mutex_unlock(&lock);
  return status;
}

void end_work(struct work *work) {
  pthread_mutex_lock(&lock);
  for (int i = 0; i < MAX_AWAITED; i++)
    drop_locked(work->plan.awaited[i]);
  work->plan = (struct work_plan){0};
  drop_locked(work);
  pthread_mutex_unlock(&lock);
}

void put_work_in(struct work **slot, struct work *work) {
  pthread_mutex_lock(&lock);
  struct work *old = *slot;
  *slot = hold_locked(work);
  drop_locked(old);
  pthread_mutex_unlock(&lock);
}

struct work *hold_work_in(struct work *const *slot) {
  pthread_mutex_lock(&lock);
  struct work *work = hold_locked(*slot);
  pthread_mutex_unlock(&lock);
  return work;
}

struct work *hold_work(struct work *work) { return hold_work_in(&work); }

void drop_work(struct work *work) { put_work_in(&work, NULL); }

bool work_is_done(const struct work *work) { return hsa.signal_load_scacquire(work->signal) < 1; }

enum status wait_for_work(const struct work *work) {
  // ROCr spins for 200 microseconds before it sleeps, and may return early.
  hsa_signal_value_t value = hsa.signal_load_scacquire(work->signal);
  while (value > 0)
    value = hsa.signal_wait_scacquire(work->signal, HSA_SIGNAL_CONDITION_LT, 1, UINT64_MAX,
                                      HSA_WAIT_STATE_BLOCKED);
  TRY(rocr_check(work->refusal, "hsa_amd_memory_async_copy"));
  return value == 0 ? STATUS_OK : fail("ROCr reports that a copy failed (signal value %ld)", value);
}

static bool is_running(const struct work *work) {
  for (int i = 0; i < MAX_AWAITED; i++)
    if (work->plan.awaited[i] && !work_is_done(work->plan.awaited[i]))
      return false;
  return !work_is_done(work);
}

void find_running_kernels(const struct plugin_device *device, const hsa_queue_t *aql,
                          struct device_fault *fault) {
  pthread_mutex_lock(&lock);
  for (const struct work *work = all_work; work; work = work->next_made) {
    const struct work_plan *plan = &work->plan;
    if (plan->kernel && plan->device == device && (!aql || plan->aql == aql) && is_running(work))
      add_fault_suspect(fault, plan->kernel);
  }
  pthread_mutex_unlock(&lock);
}
