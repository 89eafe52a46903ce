// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The GPUs that ROCr lists, with their memory pools and the host's. All of it is fixed after
// discovery.
#ifndef OMPWAVE_AGENTS_H
#define OMPWAVE_AGENTS_H

#include "plugin.h"
#include "rocr.h"

// Twice what eight cards make when each is split into eight partitions.
enum { MAX_GPUS = 128 };

struct numa_node {
  hsa_agent_t cpu;
  hsa_amd_memory_pool_t kernarg_pool, fine_pool, coarse_pool;
};

struct gpu {
  hsa_agent_t agent;
  struct numa_node host; // the nearest that has memory
  hsa_amd_memory_pool_t pool;
  struct device_properties properties;
  uint32_t simds_per_unit;
  uint32_t max_queue_size;
};

struct agents {
  struct gpu gpus[MAX_GPUS];
  int gpu_count;
};
extern struct agents agents;

enum status discover_agents(void);

#endif
