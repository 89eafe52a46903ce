// The GPUs that ROCr lists, and the host's memory pools. All of it is fixed after discovery.
#ifndef OMPWAVE_AGENTS_H
#define OMPWAVE_AGENTS_H

#include "plugin.h"
#include "rocr.h"

// Eight cards, each split into eight partitions, are the most that a machine has today.
enum { MAX_GPUS = 128 };

struct gpu {
  hsa_agent_t agent;
  hsa_amd_memory_pool_t pool;
  struct device_properties properties;
  uint32_t simds_per_unit;
  uint32_t max_queue_size;
};

struct agents {
  hsa_agent_t cpu;
  hsa_amd_memory_pool_t kernarg_pool, fine_pool, coarse_pool;
  struct gpu gpus[MAX_GPUS];
  int gpu_count;
};
extern struct agents agents;

enum status discover_agents(void);

#endif
