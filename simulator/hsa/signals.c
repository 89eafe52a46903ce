// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// HSA: signals. Every operation is sequentially consistent, whatever order its name asks for.
#include "hsa/api.h"
#include "hsa/callbacks.h"
#include "hsa/signal_objects.h"

#include <inttypes.h>
#include <stdlib.h>

hsa_status_t hsa_amd_signal_create(hsa_signal_value_t initial_value, uint32_t num_consumers,
                                   const hsa_agent_t *consumers, uint64_t attributes,
                                   hsa_signal_t *signal) {
  REQUIRE_OPEN();
  agent_set set;
  REQUIRE(signal && (consumers || !num_consumers), INVALID_ARGUMENT);
  REQUIRE(agents_to_set(consumers, num_consumers, &set), INVALID_AGENT);
  REQUIRE((uint32_t)__builtin_popcountll(set) == num_consumers, INVALID_ARGUMENT);
  signal_object *created = signal_create(AMD_SIGNAL_KIND_USER, initial_value);
  REQUIRE(created, OUT_OF_RESOURCES);
  created->gpu_only = (attributes & (HSA_AMD_SIGNAL_AMD_GPU_ONLY | HSA_AMD_SIGNAL_IPC)) ||
                      (set && !(set & agent_bit(cpu_agent())));
  *signal = signal_handle(created);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_signal_create(hsa_signal_value_t initial_value, uint32_t num_consumers,
                               const hsa_agent_t *consumers, hsa_signal_t *signal) {
  return hsa_amd_signal_create(initial_value, num_consumers, consumers, 0, signal);
}

hsa_status_t hsa_signal_destroy(hsa_signal_t signal) {
  REQUIRE_OPEN();
  REQUIRE(signal.handle, INVALID_ARGUMENT);
  signal_object *found = signal_of(signal);
  REQUIRE(found && found->shared.kind == AMD_SIGNAL_KIND_USER, INVALID_SIGNAL);
  callbacks_forget_signal(found);
  signal_destroy(found);
  return HSA_STATUS_SUCCESS;
}

// For the functions that cannot return an error. ROCr aborts too.
static signal_object *live_signal(hsa_signal_t handle) {
  signal_object *signal = signal_of(handle);
  if (!signal) {
    say("%#" PRIx64 " is used as a signal, and is no live one", handle.handle);
    abort();
  }
  return signal;
}

static signal_object *signal_to_change(hsa_signal_t handle) {
  signal_object *signal = live_signal(handle);
  tsan_release(signal);
  return signal;
}

static hsa_signal_value_t after_change(signal_object *signal, hsa_signal_value_t before) {
  tsan_acquire(signal);
  signal_changed(signal);
  return before;
}

static void store(hsa_signal_t handle, hsa_signal_value_t value) {
  signal_object *signal = signal_to_change(handle);
  if (signal->shared.kind == AMD_SIGNAL_KIND_DOORBELL) {
    signal_ring_doorbell(signal, value);
    return;
  }
  __atomic_store_n(&signal->shared.value, value, __ATOMIC_SEQ_CST);
  signal_changed(signal);
}

#define LOAD_AND_WAIT(order)                                                                       \
  hsa_signal_value_t hsa_signal_load_##order(hsa_signal_t signal) {                                \
    return signal_load(live_signal(signal));                                                       \
  }                                                                                                \
  hsa_signal_value_t hsa_signal_wait_##order(                                                      \
      hsa_signal_t signal, hsa_signal_condition_t condition, hsa_signal_value_t compare_value,     \
      uint64_t timeout_hint, hsa_wait_state_t wait_state_hint) {                                   \
    (void)wait_state_hint;                                                                         \
    return signal_wait(live_signal(signal), condition, compare_value, timeout_hint);               \
  }

#define STORE(name)                                                                                \
  void hsa_signal_##name(hsa_signal_t signal, hsa_signal_value_t value) { store(signal, value); }

#define UPDATE(name, builtin)                                                                      \
  void hsa_signal_##name(hsa_signal_t signal, hsa_signal_value_t value) {                          \
    signal_object *changed = signal_to_change(signal);                                             \
    after_change(changed, builtin(&changed->shared.value, value, __ATOMIC_SEQ_CST));               \
  }

#define READ_MODIFY_WRITE(order)                                                                   \
  UPDATE(add_##order, __atomic_fetch_add)                                                          \
  UPDATE(subtract_##order, __atomic_fetch_sub)                                                     \
  UPDATE(and_##order, __atomic_fetch_and)                                                          \
  UPDATE(or_##order, __atomic_fetch_or)                                                            \
  UPDATE(xor_##order, __atomic_fetch_xor)                                                          \
  hsa_signal_value_t hsa_signal_exchange_##order(hsa_signal_t signal, hsa_signal_value_t value) {  \
    signal_object *changed = signal_to_change(signal);                                             \
    return after_change(changed,                                                                   \
                        __atomic_exchange_n(&changed->shared.value, value, __ATOMIC_SEQ_CST));     \
  }                                                                                                \
  hsa_signal_value_t hsa_signal_cas_##order(hsa_signal_t signal, hsa_signal_value_t expected,      \
                                            hsa_signal_value_t value) {                            \
    signal_object *changed = signal_to_change(signal);                                             \
    return after_change(changed,                                                                   \
                        __sync_val_compare_and_swap(&changed->shared.value, expected, value));     \
  }

LOAD_AND_WAIT(relaxed)
LOAD_AND_WAIT(scacquire)
STORE(store_relaxed)
STORE(store_screlease)
STORE(silent_store_relaxed)
STORE(silent_store_screlease)
READ_MODIFY_WRITE(relaxed)
READ_MODIFY_WRITE(scacquire)
READ_MODIFY_WRITE(screlease)
READ_MODIFY_WRITE(scacq_screl)

uint32_t hsa_amd_signal_wait_any(uint32_t signal_count, hsa_signal_t *signals,
                                 hsa_signal_condition_t *conds, hsa_signal_value_t *values,
                                 uint64_t timeout_hint, hsa_wait_state_t wait_hint,
                                 hsa_signal_value_t *satisfying_value) {
  (void)wait_hint;
  for (uint64_t start = now_ns(), waited = 0;; waited = now_ns() - start) {
    uint32_t sample = event_sample(EVENT_WATCHED);
    for (uint32_t i = 0; i < signal_count; i++) {
      hsa_signal_value_t value = signal_watch(live_signal(signals[i]));
      if (!signal_satisfies(value, conds[i], values[i]))
        continue;
      if (satisfying_value)
        *satisfying_value = value;
      return i;
    }
    if (waited >= timeout_hint)
      return UINT32_MAX;
    event_wait(EVENT_WATCHED, sample, MIN(timeout_hint - waited, SIGNAL_POLL_NS));
  }
}

hsa_status_t hsa_amd_signal_async_handler(hsa_signal_t signal, hsa_signal_condition_t cond,
                                          hsa_signal_value_t value, hsa_amd_signal_handler handler,
                                          void *arg) {
  REQUIRE_OPEN();
  REQUIRE(handler, INVALID_ARGUMENT);
  signal_object *found = signal_of(signal);
  REQUIRE(found && !found->gpu_only, INVALID_SIGNAL);
  callbacks_add_signal_handler(found, cond, value, handler, arg);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_profiling_get_dispatch_time(hsa_agent_t agent, hsa_signal_t signal,
                                                 hsa_amd_profiling_dispatch_time_t *time) {
  REQUIRE_OPEN();
  REQUIRE(time, INVALID_ARGUMENT);
  REQUIRE(agent_of(agent) && agent_of(agent)->chip, INVALID_AGENT);
  const signal_object *found = signal_of(signal);
  REQUIRE(found, INVALID_SIGNAL);
  time->start = found->shared.start_ts * NANOSECONDS_PER_TICK;
  time->end = found->shared.end_ts * NANOSECONDS_PER_TICK;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_profiling_get_async_copy_time(hsa_signal_t signal,
                                                   hsa_amd_profiling_async_copy_time_t *time) {
  REQUIRE_OPEN();
  REQUIRE(time, INVALID_ARGUMENT);
  const signal_object *found = signal_of(signal);
  REQUIRE(found, INVALID_SIGNAL);
  if (!found->timed_copy)
    return HSA_STATUS_ERROR;
  *time = (hsa_amd_profiling_async_copy_time_t){found->shared.start_ts * NANOSECONDS_PER_TICK,
                                                found->shared.end_ts * NANOSECONDS_PER_TICK};
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_profiling_convert_tick_to_system_domain(hsa_agent_t agent, uint64_t agent_tick,
                                                             uint64_t *system_tick) {
  REQUIRE_OPEN();
  REQUIRE(system_tick, INVALID_ARGUMENT);
  REQUIRE(agent_of(agent) && agent_of(agent)->chip, INVALID_AGENT);
  *system_tick = agent_tick * NANOSECONDS_PER_TICK;
  return HSA_STATUS_SUCCESS;
}
