// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Pages of the process that the kernel driver has mapped for GPUs at their own addresses, as its
// SVM interface does. Any thread may call these.
#ifndef SIMULATOR_HOST_RANGES_H
#define SIMULATOR_HOST_RANGES_H

#include "machine/machine.h"

#include <stdatomic.h>

// Addresses that an agent may touch, all in one allocation.
typedef struct {
  uint64_t start, end;
  uint64_t to_storage; // added to an address
  bool host_visible;
  bool device_memory;
  bool fine_grained_host; // no cache of the GPU holds it, so atomics cross the bus
} window;

// Changes whenever a window may have shrunk.
extern atomic_uint_fast64_t window_epoch;

// Ranges may overlap. The other two take the newest that has this start.
void host_range_add(uint64_t start, uint64_t bytes, bool coarse_grained, agent_set accessible);
bool host_range_set_accessible(uint64_t start, agent_set accessible);
void host_range_remove(uint64_t start);

bool host_range_holds(uint64_t address);
bool host_range_find(const agent *agent, uint64_t address, window *found);

#endif
