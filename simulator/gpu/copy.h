// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Asynchronous copies. Each starts once its own dependencies are met; they have no other order.
#ifndef SIMULATOR_COPY_H
#define SIMULATOR_COPY_H

#include "gpu/signals.h"
#include "machine/machine.h"

#include <sys/queue.h>

typedef struct copy {
  const agent *engine; // the agent that must be able to reach both ends
  uint64_t destination, source, bytes;
  bool timed;
  signal_object *completion;
  TAILQ_ENTRY(copy) link;
  uint32_t dependency_count;
  signal_object *dependencies[];
} copy;

bool copy_is_ready(const copy *job);
// Carries it out, or raises a memory fault, and frees it.
void copy_perform(copy *job);

// The storage of one end of a copy. Null, after a report, if the agent cannot reach all of it.
uint8_t *copy_resolve(const agent *engine, uint64_t address, uint64_t bytes, bool write);

#endif
