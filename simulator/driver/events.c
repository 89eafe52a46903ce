// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An event has a flag, and an age that counts its signals. A waiter that brings the age it last saw
// misses none, although another waiter has taken the flag.
#include "driver/events.h"

#include "gpu/scheduler.h"
#include "memory/regions.h"
#include "support/event.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

enum { MAX_EVENTS = 4096 };

#define EMPTY_MAILBOX UINT64_MAX

typedef struct {
  HsaEvent shared; // first
  bool in_use, resets_itself, is_set;
  uint64_t age;
} kernel_event;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static kernel_event events[MAX_EVENTS]; // guarded by lock. Id 0 stands for no event
static uint64_t *mailboxes;             // by id, where every GPU can write

bool events_open(void) {
  mailboxes = as_pointer(region_create((region){.bytes = MAX_EVENTS * sizeof *mailboxes,
                                                .kind = REGION_INTERNAL,
                                                .owner = cpu_agent(),
                                                .accessible = ALL_AGENTS}));
  return mailboxes;
}

static event sleepers_of(uint32_t id) {
  return EVENT_FIRST_SIGNAL + id % (EVENT_COUNT - EVENT_FIRST_SIGNAL);
}

static void signal_locked(uint32_t id) {
  events[id].is_set = true;
  events[id].age++;
  mailboxes[id] = EMPTY_MAILBOX;
  event_notify_all(sleepers_of(id));
  event_notify_all(EVENT_WATCHED);
}

void events_signal(uint32_t id) {
  pthread_mutex_lock(&lock);
  if (id < MAX_EVENTS && events[id].in_use)
    signal_locked(id);
  pthread_mutex_unlock(&lock);
}

void events_read_mailboxes(void) {
  pthread_mutex_lock(&lock);
  for (uint32_t id = 1; id < MAX_EVENTS; id++)
    if (events[id].in_use && mailboxes[id] != EMPTY_MAILBOX)
      signal_locked(id);
  pthread_mutex_unlock(&lock);
}

void events_raise_memory_fault(const agent *gpu, uint64_t page, uint32_t reasons) {
  bool taken = false;
  pthread_mutex_lock(&lock);
  for (uint32_t id = 1; id < MAX_EVENTS; id++) {
    HsaEventData *data = &events[id].shared.EventData;
    if (!events[id].in_use || data->EventType != HSA_EVENTTYPE_MEMORY)
      continue;
    HsaMemoryAccessFault *fault = &data->EventData.MemoryAccessFault;
    fault->NodeId = gpu->node;
    fault->VirtualAddress = page;
    fault->Failure.NotPresent = (reasons & HSA_AMD_MEMORY_FAULT_PAGE_NOT_PRESENT) != 0;
    fault->Failure.ReadOnly = (reasons & HSA_AMD_MEMORY_FAULT_READ_ONLY) != 0;
    // ROCr watches this word without sleeping first.
    __atomic_store_n(&fault->Flags, HSA_EVENTID_MEMORY_FATAL_PROCESS, __ATOMIC_RELEASE);
    signal_locked(id);
    taken = true;
  }
  pthread_mutex_unlock(&lock);
  if (!taken) {
    say("no event took the memory fault at %#" PRIx64, page);
    abort();
  }
}

HSAKMT_STATUS hsaKmtCreateEvent(HsaEventDescriptor *wanted, bool resets_manually, bool is_set,
                                HsaEvent **result) {
  pthread_mutex_lock(&lock);
  uint32_t id = 1;
  while (id < MAX_EVENTS && events[id].in_use)
    id++;
  if (id < MAX_EVENTS) {
    HsaEventData data = {wanted->EventType, .HWData1 = id, .HWData2 = as_address(&mailboxes[id]),
                         .HWData3 = id};
    events[id] = (kernel_event){{id, data}, true, !resets_manually, is_set, .age = 1};
    mailboxes[id] = EMPTY_MAILBOX;
    *result = &events[id].shared;
  }
  pthread_mutex_unlock(&lock);
  return id < MAX_EVENTS ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_ERROR;
}

HSAKMT_STATUS hsaKmtDestroyEvent(HsaEvent *destroyed) {
  REQUIRE(destroyed, INVALID_HANDLE);
  pthread_mutex_lock(&lock);
  events[destroyed->EventId].in_use = false;
  pthread_mutex_unlock(&lock);
  return HSAKMT_STATUS_SUCCESS;
}

// The host has changed a signal, for which a packet may be waiting too.
HSAKMT_STATUS hsaKmtSetEvent(HsaEvent *changed) {
  REQUIRE(changed, INVALID_HANDLE);
  events_signal(changed->EventId);
  scheduler_wake();
  return HSAKMT_STATUS_SUCCESS;
}

static bool has_happened(const HsaEvent *awaited, const uint64_t *age) {
  const kernel_event *found = &events[awaited->EventId];
  return found->is_set || (age && *age && *age != found->age);
}

static bool take_events(HsaEvent *awaited[], uint32_t count, bool all, uint64_t *ages) {
  uint32_t happened = 0;
  pthread_mutex_lock(&lock);
  for (uint32_t i = 0; i < count; i++)
    happened += has_happened(awaited[i], ages ? &ages[i] : NULL);
  bool is_over = all ? happened == count : happened > 0;
  for (uint32_t i = 0; is_over && i < count; i++) {
    kernel_event *found = &events[awaited[i]->EventId];
    found->is_set &= !found->resets_itself;
    if (ages && ages[i])
      ages[i] = found->age;
  }
  pthread_mutex_unlock(&lock);
  return is_over;
}

HSAKMT_STATUS hsaKmtWaitOnMultipleEvents_Ext(HsaEvent *awaited[], HSAuint32 count,
                                             bool wait_for_all, HSAuint32 milliseconds,
                                             uint64_t *ages) {
  for (uint32_t i = 0; i < count; i++)
    REQUIRE(awaited[i], INVALID_HANDLE);
  // What the caller waits for may be behind a doorbell that nobody has seen yet.
  scheduler_wake();
  event sleepers = count == 1 ? sleepers_of(awaited[0]->EventId) : EVENT_WATCHED;
  uint64_t limit = milliseconds * MILLISECOND;
  for (uint64_t start = now_ns(), waited = 0;; waited = now_ns() - start) {
    uint32_t sample = event_sample(sleepers);
    if (take_events(awaited, count, wait_for_all, ages))
      return HSAKMT_STATUS_SUCCESS;
    REQUIRE(waited < limit, WAIT_TIMEOUT);
    event_wait(sleepers, sample, limit - waited);
  }
}

HSAKMT_STATUS hsaKmtWaitOnEvent_Ext(HsaEvent *awaited, HSAuint32 milliseconds, uint64_t *age) {
  return hsaKmtWaitOnMultipleEvents_Ext(&awaited, 1, true, milliseconds, age);
}
