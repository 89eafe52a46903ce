// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The simulated machine, as the environment describes it: one CPU agent and the GPUs.
#ifndef SIMULATOR_MACHINE_H
#define SIMULATOR_MACHINE_H

#include "isa.h"
#include "machine/chips.h"
#include "support/basics.h"
#include "support/hsa_api.h"

enum {
  MAX_GPUS = 63,
  MAX_COMPUTE_UNITS = 1024,
  MAX_WORKGROUP_SIZE = 1024,
  MIN_QUEUE_SIZE = 64,
  MAX_QUEUE_SIZE = 1 << 17,
  MAX_QUEUES = 128,
  UNITS_PER_ENGINE = 15,
};

#define DEVICE_MEMORY_BYTES (UINT64_C(16) << 30)

// A bit for each agent, by node.
typedef uint64_t agent_set;
#define ALL_AGENTS UINT64_MAX

typedef struct {
  unsigned node;    // its index in machine.agents; 0 is the CPU
  const chip *chip; // null for the CPU
  isa_chip isa;
  unsigned compute_units;
  bool xnack, sramecc;
  char target_id[48]; // such as gfx90a:sramecc+:xnack-
  char uuid[21];
} agent;

enum { CHECK_RACES = 1, CHECK_UNINITIALISED = 2, CHECK_BOUNDS = 4 };

// Constant once hsa_init has succeeded.
extern struct machine {
  agent agents[1 + MAX_GPUS];
  unsigned agent_count;
  bool under_rocr; // AMD's runtime lies above, and this is its kernel driver
  bool apu;
  bool stale_caches;
  unsigned checks; // CHECK_* bits
  bool seeded;
  uint64_t seed;
  int counts_file; // or -1
} machine;

// False, after a message, if a variable is wrong. ROCr applies ROCR_VISIBLE_DEVICES itself, and
// has one XNACK mode for all GPUs.
bool machine_configure(bool under_rocr);
// Whether it is on for every GPU.
bool machine_has_xnack(void);

static inline const agent *cpu_agent(void) { return &machine.agents[0]; }
static inline agent_set agent_bit(const agent *agent) { return UINT64_C(1) << agent->node; }
static inline hsa_agent_t agent_handle(const agent *agent) {
  return (hsa_agent_t){as_address(agent)};
}

// Null for a handle that is no agent's.
static inline const agent *agent_of(hsa_agent_t handle) {
  uint64_t offset = handle.handle - as_address(machine.agents);
  bool valid = offset % sizeof(agent) == 0 && offset / sizeof(agent) < machine.agent_count;
  return valid ? as_pointer(handle.handle) : NULL;
}

// Whether it reaches all of the host's memory, mapped for it or not.
static inline bool agent_shares_host_memory(const agent *agent) {
  return !agent->chip || agent->xnack || machine.apu;
}

// Whether the host can be given the GPU's own memory. Cards that run with XNACK have all of it
// behind their PCI BAR. For the rest it stays hidden, so that the host faults on a device pointer.
static inline bool agent_shows_its_memory(const agent *agent) {
  return agent_shares_host_memory(agent);
}

#endif
