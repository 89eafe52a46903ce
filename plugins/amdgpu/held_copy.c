// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Holds copies back, and releases them.
#include "held_copy.h"

#include <pthread.h>

// A copy stops being held only once it is in the ring, so that the next one cannot get ahead of it.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static hsa_status_t enter_ring(const struct work *work, const struct work *previous) {
  const struct copy *copy = &work->copy;
  return UNSEEN(hsa.amd_memory_async_copy(copy->to, copy->to_agent, copy->from, copy->from_agent,
                                          copy->size, previous ? 1 : 0,
                                          previous ? &previous->signal : NULL, work->signal));
}

// Each copy may end, and be reused, as soon as it is in the ring. So the chain holds its links.
static void release(struct work *first) {
  pthread_mutex_lock(&lock);
  struct work *previous = NULL;
  for (struct work *work = first->is_held ? hold_work(first) : NULL; work;) {
    struct work *next = work->next_held;
    hsa_status_t status = enter_ring(work, previous);
    work->is_held = false;
    if (status != HSA_STATUS_SUCCESS) {
      if (previous)
        wait_for_work(previous);
      work->refusal = status;
      hsa.signal_store_screlease(work->signal, 0);
    }
    drop_work(previous);
    previous = work;
    work = next;
  }
  drop_work(previous);
  pthread_mutex_unlock(&lock);
}

// ROCr watches the gate's signal until it has called this, so both are held until then.
static bool on_gate_open(hsa_signal_value_t value, void *held) {
  (void)value;
  struct work *work = held;
  release(work);
  drop_work(work->gate);
  drop_work(work);
  return false;
}

static bool hold_behind(struct work *work, struct work *previous) {
  pthread_mutex_lock(&lock);
  bool is_held = previous->is_held;
  if (is_held) {
    work->is_held = true;
    previous->next_held = hold_work(work);
  }
  pthread_mutex_unlock(&lock);
  return is_held;
}

enum status submit_copy(struct work *work) {
  struct work *previous = work->plan.awaited[0];
  work->next_held = NULL;
  work->is_held = previous && previous->plan.aql && !work_is_done(previous);
  if (work->is_held || (previous && previous->is_held && hold_behind(work, previous)))
    return STATUS_OK;
  return rocr_check(enter_ring(work, previous), "hsa_amd_memory_async_copy");
}

void release_copy_now(struct work *work) {
  if (!work->is_held)
    return;
  wait_for_work(work->plan.awaited[0]);
  release(work);
}

void release_copy_later(struct work *work) {
  if (!work->is_held)
    return;
  work->gate = hold_work(work->plan.awaited[0]);
  if (hsa.amd_signal_async_handler(work->gate->signal, HSA_SIGNAL_CONDITION_LT, 1, on_gate_open,
                                   hold_work(work)) != HSA_STATUS_SUCCESS) {
    wait_for_work(work->gate);
    on_gate_open(0, work);
  }
}
