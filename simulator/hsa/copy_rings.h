// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Asynchronous copies. As in ROCr, a GPU has one ring for each direction.
#ifndef SIMULATOR_COPY_RINGS_H
#define SIMULATOR_COPY_RINGS_H

#include "hsa/signal_objects.h"
#include "machine/machine.h"

#include <sys/queue.h>

typedef struct copy {
  uint64_t destination, source, bytes;
  bool timed;
  signal_object *completion;
  STAILQ_ENTRY(copy) link;
  uint32_t dependency_count;
  signal_object *dependencies[];
} copy;

// Frees the job when it is done.
void copy_rings_add(const agent *to, const agent *from, copy *job);

#endif
