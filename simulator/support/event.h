// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Sleeping until something may have changed. A waiter samples an event, tests its condition, then
// waits on the sample: a notification between the two is not lost.
#ifndef SIMULATOR_EVENT_H
#define SIMULATOR_EVENT_H

#include "support/basics.h"

typedef enum {
  EVENT_WORK,         // for the workers
  EVENT_WATCHED,      // for threads that wait on several signals
  EVENT_FIRST_SIGNAL, // signals share the rest, by address
} event;

enum { EVENT_COUNT = EVENT_FIRST_SIGNAL + 61 };

uint32_t event_sample(event which);
// May return early.
void event_wait(event which, uint32_t sample, uint64_t timeout_ns);
void event_notify_one(event which);
void event_notify_all(event which);

// Whether every other thread of the process waits on an event, or on a futex with no time limit.
// If so, the host will do nothing until the GPU does.
bool other_threads_are_blocked(void);

#endif
