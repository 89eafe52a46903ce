// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The map of all memory that HSA knows, and of who may touch it. Any thread may call these.
#ifndef SIMULATOR_REGIONS_H
#define SIMULATOR_REGIONS_H

#include "memory/host_ranges.h"

typedef enum {
  REGION_POOL,     // from a memory pool
  REGION_LOCKED,   // the GPU's alias of locked host memory
  REGION_CODE,     // a loaded code object
  REGION_INTERNAL, // queues and signals
} region_kind;

typedef struct {
  uint64_t start, bytes;
  uint8_t *storage;
  region_kind kind;
  const agent *owner;
  agent_set accessible;
  uint32_t pool_flags;
  uint32_t driver_flags; // the HsaMemFlags with which ROCr asked for it
  void *user_data;
} region;

// Takes all but `start` from `wanted`, and `storage` only for locked memory. Gives the start, or 0
// when the owner has no memory left.
uint64_t region_create(region wanted);
// False if no region of that kind starts there.
bool region_destroy(uint64_t start, region_kind kind);
bool region_set_accessible(uint64_t start, agent_set accessible);
bool region_set_user_data(uint64_t start, void *user_data);

bool region_find(uint64_t address, region *found);
// The newest lock that holds a host address.
bool region_find_lock(const void *host, region *found);
// Ends the newest lock that starts at a host address, if there is one.
void region_unlock(const void *host);

uint64_t memory_capacity(const agent *owner);
uint64_t memory_available(const agent *owner);

// Once a range inside a pool allocation is registered, kernels may touch only such ranges of it.
void region_register_range(uint64_t start, uint64_t bytes);
void region_deregister_range(uint64_t start);

typedef enum { BY_KERNEL, BY_COPY } accessor;

// False if the address is in no allocation that the agent may touch.
bool window_find(const agent *agent, uint64_t address, accessor by, window *found);

// False if the GPU cannot read all of it.
bool memory_peek(const agent *gpu, uint64_t address, void *copy, size_t bytes);
// Whether the host may write there while a kernel runs.
bool memory_is_hosts(const agent *gpu, uint64_t address);

// Why an access is refused: a few words for the kind of fault, and where the address lies.
typedef struct {
  const char *name;
  char detail[256];
} diagnosis;

diagnosis diagnose_access(const agent *agent, uint64_t address, accessor by);

#endif
