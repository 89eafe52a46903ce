// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Copy engines. Each works through its ring in order, so a copy that waits holds up those behind.
#ifndef SIMULATOR_COPY_H
#define SIMULATOR_COPY_H

#include "machine/machine.h"

#include <sys/queue.h>

typedef struct copy_engine {
  // Whether the head of the ring can go ahead. It has the scheduler's lock.
  bool (*is_ready)(struct copy_engine *self);
  // Carries out the head of the ring. One worker at a time calls either.
  void (*advance)(struct copy_engine *self);
  bool busy;                    // guarded by the scheduler's lock
  LIST_ENTRY(copy_engine) link; // likewise
} copy_engine;

// The storage of one end of a copy. Null, after a report, if the agent cannot reach all of it.
uint8_t *copy_resolve(const agent *engine, uint64_t address, uint64_t bytes, bool write);
// The same, and a failure raises a memory fault.
uint8_t *copy_reach(const agent *engine, uint64_t address, uint64_t bytes, bool write);
// False after a memory fault.
bool copy_bytes(const agent *engine, uint64_t to, uint64_t from, uint64_t bytes);

#endif
