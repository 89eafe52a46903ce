// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Signals. They lie in memory that every agent can reach, in AMD's layout, so kernels can use them.
#ifndef SIMULATOR_SIGNAL_OBJECTS_H
#define SIMULATOR_SIGNAL_OBJECTS_H

#include "support/event.h"
#include "support/hsa_api.h"
#include "support/tsan.h"

#include <stdatomic.h>

typedef struct signal_object {
  amd_signal_t shared; // the handle is its address
  uint64_t mailbox;
  atomic_bool wakes_workers;  // a packet or a copy waits for it
  atomic_bool wakes_watchers; // a thread waits for it among others
  bool gpu_only;
  bool timed_copy; // the timestamps are a copy's
  struct signal_object *next_free;
} signal_object;

// Nothing interrupts a waiter when a kernel only stores to a signal, so waiters look this often.
#define SIGNAL_POLL_NS (10 * MILLISECOND)

// Null when memory is short.
signal_object *signal_create(amd_signal_kind64_t kind, hsa_signal_value_t value);
void signal_destroy(signal_object *signal);
// Null unless the handle is that of a live signal.
signal_object *signal_of(hsa_signal_t handle);

static inline hsa_signal_t signal_handle(const signal_object *signal) {
  return (hsa_signal_t){as_address(signal)};
}

static inline hsa_signal_value_t signal_load(const signal_object *signal) {
  hsa_signal_value_t value = __atomic_load_n(&signal->shared.value, __ATOMIC_SEQ_CST);
  tsan_acquire(signal);
  return value;
}

hsa_signal_value_t signal_wait(signal_object *signal, hsa_signal_condition_t condition,
                               hsa_signal_value_t compare, uint64_t timeout_ns);
// Loads the value, and has its next change notify EVENT_WATCHED.
hsa_signal_value_t signal_watch(signal_object *signal);
// Loads the value, and has its next change wake a worker.
hsa_signal_value_t signal_await_on_gpu(signal_object *signal);

// To be called after the host changes the value.
void signal_changed(signal_object *signal);
void signal_ring_doorbell(signal_object *doorbell, hsa_signal_value_t packet_id);
// A worker's decrement at the end of a packet or a copy. The worker then looks for work itself.
void signal_complete(signal_object *signal);
// A kernel's interrupt, which does not say which signal changed.
void signals_interrupt(void);

#endif
