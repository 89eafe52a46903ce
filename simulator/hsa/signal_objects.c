// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Signals, and who is woken when one changes.
#include "hsa/signal_objects.h"

#include "memory/regions.h"
#include "memory/zones.h"

#include <pthread.h>

enum { SLAB_SIGNALS = 256 };

// Slabs are never given back, so a late wake-up of a destroyed signal is harmless.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static signal_object *free_signals; // guarded by lock

static void add_slab(void) {
  signal_object *slab = as_pointer(region_create((region){.bytes = SLAB_SIGNALS * sizeof *slab,
                                                          .kind = REGION_INTERNAL,
                                                          .owner = cpu_agent(),
                                                          .accessible = ALL_AGENTS}));
  for (int i = 0; slab && i < SLAB_SIGNALS; i++) {
    slab[i] = (signal_object){.next_free = free_signals};
    free_signals = &slab[i];
  }
}

signal_object *signal_create(amd_signal_kind64_t kind, hsa_signal_value_t value) {
  pthread_mutex_lock(&lock);
  if (!free_signals)
    add_slab();
  signal_object *signal = free_signals;
  if (signal) {
    free_signals = signal->next_free;
    *signal = (signal_object){.shared = {.kind = kind,
                                         .value = value,
                                         .event_mailbox_ptr = as_address(&signal->mailbox)}};
  }
  pthread_mutex_unlock(&lock);
  return signal;
}

void signal_destroy(signal_object *signal) {
  pthread_mutex_lock(&lock);
  signal->shared.kind = AMD_SIGNAL_KIND_INVALID;
  signal->next_free = free_signals;
  free_signals = signal;
  pthread_mutex_unlock(&lock);
}

signal_object *signal_of(hsa_signal_t handle) {
  if (zone_of(handle.handle) != ZONE_VISIBLE || handle.handle % sizeof(signal_object))
    return NULL;
  signal_object *signal = as_pointer(handle.handle);
  bool live = signal->shared.event_mailbox_ptr == as_address(&signal->mailbox) &&
              signal->shared.kind != AMD_SIGNAL_KIND_INVALID;
  return live ? signal : NULL;
}

static event event_of(const signal_object *signal) {
  return EVENT_FIRST_SIGNAL +
         as_address(signal) / sizeof *signal % (EVENT_COUNT - EVENT_FIRST_SIGNAL);
}

hsa_signal_value_t signal_wait(signal_object *signal, hsa_signal_condition_t condition,
                               hsa_signal_value_t compare, uint64_t timeout_ns) {
  for (uint64_t start = now_ns(), waited = 0;; waited = now_ns() - start) {
    uint32_t sample = event_sample(event_of(signal));
    hsa_signal_value_t value = signal_load(signal);
    if (signal_satisfies(value, condition, compare) || waited >= timeout_ns)
      return value;
    event_wait(event_of(signal), sample, MIN(timeout_ns - waited, SIGNAL_POLL_NS));
  }
}

hsa_signal_value_t signal_watch(signal_object *signal) {
  signal->wakes_watchers = true;
  return signal_load(signal);
}

hsa_signal_value_t signal_await_on_gpu(signal_object *signal) {
  signal->wakes_workers = true;
  return signal_load(signal);
}

static void wake_host(signal_object *signal) {
  event_notify_all(event_of(signal));
  if (atomic_exchange(&signal->wakes_watchers, false))
    event_notify_all(EVENT_WATCHED);
}

void signal_changed(signal_object *signal) {
  wake_host(signal);
  if (atomic_exchange(&signal->wakes_workers, false))
    event_notify_one(EVENT_WORK);
}

// Producers may ring out of order; the highest packet counts.
void signal_ring_doorbell(signal_object *doorbell, hsa_signal_value_t packet_id) {
  hsa_signal_value_t seen = __atomic_load_n(&doorbell->shared.value, __ATOMIC_RELAXED);
  while (seen < packet_id && !__atomic_compare_exchange_n(&doorbell->shared.value, &seen, packet_id,
                                                          true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
    continue;
  event_notify_one(EVENT_WORK);
}

void signal_complete(signal_object *signal) {
  tsan_release(signal);
  __atomic_fetch_sub(&signal->shared.value, 1, __ATOMIC_SEQ_CST);
  wake_host(signal);
}

void signals_interrupt(void) {
  for (unsigned each = EVENT_WATCHED; each < EVENT_COUNT; each++)
    event_notify_all(each);
}
