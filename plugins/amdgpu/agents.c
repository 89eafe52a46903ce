// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Asks ROCr for its agents, their memory pools and their properties.
#include "agents.h"

#include "code_object.h"
#include "common/driver.h"
#include "ompwave/grid_values.h"
#include "scratch.h"
#include "target_id.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct agents agents;

// ROCr hands out agents, pools and ISAs through callbacks, each as one 64-bit handle.
struct handles {
  uint64_t items[2 * MAX_GPUS];
  size_t count;
};

static hsa_status_t collect(struct handles *handles, uint64_t handle) {
  if (handles->count < COUNT_OF(handles->items))
    handles->items[handles->count++] = handle;
  return HSA_STATUS_SUCCESS;
}

static hsa_status_t collect_agent(hsa_agent_t agent, void *to) { return collect(to, agent.handle); }
static hsa_status_t collect_isa(hsa_isa_t isa, void *to) { return collect(to, isa.handle); }
static hsa_status_t collect_pool(hsa_amd_memory_pool_t pool, void *to) {
  return collect(to, pool.handle);
}

// The first pool of each kind that an agent has. A handle is zero if it has none.
struct pools {
  hsa_amd_memory_pool_t kernarg, fine, coarse, lds;
};

static enum status classify_pool(hsa_amd_memory_pool_t pool, struct pools *pools) {
  hsa_amd_segment_t segment = HSA_AMD_SEGMENT_PRIVATE;
  TRY(HSA(amd_memory_pool_get_info, pool, HSA_AMD_MEMORY_POOL_INFO_SEGMENT, &segment));
  if (segment == HSA_AMD_SEGMENT_GROUP)
    pools->lds = pool;
  if (segment != HSA_AMD_SEGMENT_GLOBAL)
    return STATUS_OK;
  bool allowed = false;
  uint32_t flags = 0;
  TRY(HSA(amd_memory_pool_get_info, pool, HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED,
          &allowed));
  TRY(HSA(amd_memory_pool_get_info, pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &flags));
  hsa_amd_memory_pool_t *slot = NULL;
  if (flags & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT)
    slot = &pools->kernarg;
  else if (flags & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED)
    slot = &pools->fine;
  else if (flags & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED)
    slot = &pools->coarse;
  if (allowed && slot && !slot->handle)
    *slot = pool;
  return STATUS_OK;
}

static enum status find_pools(hsa_agent_t agent, struct pools *pools) {
  struct handles handles = {0};
  TRY(HSA(amd_agent_iterate_memory_pools, agent, collect_pool, &handles));
  for (size_t i = 0; i < handles.count; i++)
    TRY(classify_pool((hsa_amd_memory_pool_t){handles.items[i]}, pools));
  return STATUS_OK;
}

// A node may have no memory, and then `node` stays as it is.
static enum status read_node(hsa_agent_t cpu, struct numa_node *node) {
  struct pools pools = {0};
  TRY(find_pools(cpu, &pools));
  if (!pools.kernarg.handle)
    return STATUS_OK;
  node->cpu = cpu;
  node->kernarg_pool = pools.kernarg;
  // The kernarg pool is fine-grained too. An APU's node has no coarse-grained pool.
  node->fine_pool = pools.fine.handle ? pools.fine : pools.kernarg;
  node->coarse_pool = pools.coarse.handle ? pools.coarse : node->fine_pool;
  return STATUS_OK;
}

// An agent lists its own ISA first, and then the generic ones.
static enum status read_target(struct gpu *gpu) {
  struct handles isas = {0};
  TRY(HSA(agent_iterate_isas, gpu->agent, collect_isa, &isas));
  hsa_isa_t isa = {isas.items[0]};
  char name[sizeof ISA_NAME_PREFIX + sizeof gpu->properties.target - 1] = "";
  uint32_t length = 0;
  TRY(HSA(isa_get_info_alt, isa, HSA_ISA_INFO_NAME_LENGTH, &length));
  if (length >= sizeof name)
    return fail("the name of a GPU's ISA has %u characters, which is too many", length);
  TRY(HSA(isa_get_info_alt, isa, HSA_ISA_INFO_NAME, name));
  if (strncmp(name, ISA_NAME_PREFIX, strlen(ISA_NAME_PREFIX)) != 0)
    return fail("a GPU has the unknown ISA '%s'", name);
  memcpy(gpu->properties.target, name + strlen(ISA_NAME_PREFIX), sizeof gpu->properties.target);
  return STATUS_OK;
}

static enum status read_attributes(struct gpu *gpu) {
  struct device_properties *properties = &gpu->properties;
  uint32_t waves_per_unit = 0, workgroup_size = 0, grid_size = 0;
  const struct {
    int attribute;
    void *value;
  } queries[] = {
      {HSA_AMD_AGENT_INFO_PRODUCT_NAME, properties->name},
      {HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT, &properties->compute_units},
      {HSA_AMD_AGENT_INFO_NUM_SIMDS_PER_CU, &gpu->simds_per_unit},
      {HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU, &waves_per_unit},
      {HSA_AGENT_INFO_WAVEFRONT_SIZE, &properties->wave_size},
      {HSA_AGENT_INFO_WORKGROUP_MAX_SIZE, &workgroup_size},
      {HSA_AGENT_INFO_GRID_MAX_SIZE, &grid_size},
      {HSA_AGENT_INFO_QUEUE_MAX_SIZE, &gpu->max_queue_size},
  };
  for (size_t i = 0; i < COUNT_OF(queries); i++)
    TRY(HSA(agent_get_info, gpu->agent, (hsa_agent_info_t)queries[i].attribute, queries[i].value));
  if (!properties->name[0])
    snprintf(properties->name, sizeof properties->name, "AMD GPU");
  properties->max_threads_per_team =
      workgroup_size < MAX_THREADS_PER_TEAM ? workgroup_size : MAX_THREADS_PER_TEAM;
  properties->max_threads_per_unit = waves_per_unit * properties->wave_size;
  // A packet counts its grid in threads.
  properties->max_teams = grid_size / MAX_THREADS_PER_TEAM;
  return STATUS_OK;
}

// ROCr answers "invalid argument" to an attribute that is newer than itself. `value` then stays.
static enum status read_if_known(const struct gpu *gpu, int attribute, void *value) {
  hsa_status_t status = hsa.agent_get_info(gpu->agent, (hsa_agent_info_t)attribute, value);
  if (status == HSA_STATUS_ERROR_INVALID_ARGUMENT)
    return STATUS_OK;
  return rocr_check(status, "hsa_agent_get_info");
}

static enum status read_newer_attributes(struct gpu *gpu) {
  const uint64_t unknown = UINT64_MAX, usual_frequency = 100000000;
  uint64_t frequency = unknown;
  TRY(read_if_known(gpu, ROCR_AGENT_INFO_TIMESTAMP_FREQUENCY, &frequency));
  if (frequency == unknown)
    return fail("ROCm's runtime is too old for the %s here: ompwave needs ROCm 5.3 or later (%s)",
                gpu->properties.target, rocr_file());
  // It is 0 on AMD's functional model (HSA_MODEL_LIB), where time means nothing.
  gpu->properties.clock_frequency = frequency ? frequency : usual_frequency;
  uint8_t memory[8] = {0};
  TRY(read_if_known(gpu, ROCR_AGENT_INFO_MEMORY_PROPERTIES, memory));
  gpu->properties.is_apu = memory[0] >> ROCR_MEMORY_PROPERTY_AGENT_IS_APU & 1;
  hsa_agent_t nearest = gpu->host.cpu;
  TRY(read_if_known(gpu, ROCR_AGENT_INFO_NEAREST_CPU, &nearest));
  return nearest.handle == gpu->host.cpu.handle ? STATUS_OK : read_node(nearest, &gpu->host);
}

static enum status read_memory(struct gpu *gpu) {
  struct device_properties *properties = &gpu->properties;
  struct pools pools = {0};
  TRY(find_pools(gpu->agent, &pools));
  gpu->pool = pools.coarse.handle ? pools.coarse : pools.fine;
  if (!gpu->pool.handle || !pools.lds.handle)
    return fail("%s lists no memory for the %s", rocr_file(), properties->target);
  size_t memory_size = 0, lds_size = 0;
  TRY(HSA(amd_memory_pool_get_info, gpu->pool, HSA_AMD_MEMORY_POOL_INFO_SIZE, &memory_size));
  TRY(HSA(amd_memory_pool_get_info, pools.lds, HSA_AMD_MEMORY_POOL_INFO_SIZE, &lds_size));
  properties->memory_size = memory_size;
  properties->lds_per_team = (uint32_t)lds_size;
  char xnack = target_feature(properties->target, "xnack");
  properties->reaches_host_memory = xnack == '+';
  // Only an APU with gfx942's design has no bus in between, and keeps floating-point atomics.
  properties->limits_host_atomics =
      xnack == '+' && !(properties->is_apu && target_dies(properties->target) > 1);
  properties->host_memory_advice =
      xnack ? "XNACK is off: run with HSA_XNACK=1"
            : "this chip has no XNACK (page faults on host memory), so map the data instead";
  return STATUS_OK;
}

static enum status add_gpu(hsa_agent_t agent, struct numa_node host) {
  if (agents.gpu_count == MAX_GPUS)
    return fail("there are more than %d GPUs: choose some with ROCR_VISIBLE_DEVICES", MAX_GPUS);
  struct gpu *gpu = &agents.gpus[agents.gpu_count++];
  gpu->agent = agent;
  gpu->host = host;
  TRY(read_target(gpu));
  TRY(read_attributes(gpu));
  TRY(read_newer_attributes(gpu));
  return read_memory(gpu);
}

static enum status add_agents(const struct handles *all) {
  struct handles gpus = {0};
  struct numa_node first_node = {0};
  for (size_t i = 0; i < all->count; i++) {
    hsa_agent_t agent = {all->items[i]};
    hsa_device_type_t type = HSA_DEVICE_TYPE_DSP;
    TRY(HSA(agent_get_info, agent, HSA_AGENT_INFO_DEVICE, &type));
    if (type == HSA_DEVICE_TYPE_GPU)
      collect(&gpus, agent.handle);
    else if (type == HSA_DEVICE_TYPE_CPU && !first_node.cpu.handle)
      TRY(read_node(agent, &first_node));
  }
  if (!first_node.cpu.handle)
    return fail("%s lists no host memory for kernel arguments", rocr_file());
  for (size_t i = 0; i < gpus.count; i++)
    TRY(add_gpu((hsa_agent_t){gpus.items[i]}, first_node));
  return STATUS_OK;
}

static enum status list_agents(void) {
  struct handles all = {0};
  TRY(HSA(iterate_agents, collect_agent, &all));
  memset(&agents, 0, sizeof agents);
  return add_agents(&all);
}

enum status discover_agents(void) {
  TRY(rocr_open());
  TRY(list_agents());
  for (int i = 0; i < agents.gpu_count; i++)
    if (!kept_scratch_fits(&agents.gpus[i].properties)) {
      TRY(rocr_restart());
      TRY(list_agents());
    }
  if (agents.gpu_count > 0)
    return STATUS_OK;
  const char *visible = getenv("ROCR_VISIBLE_DEVICES");
  return visible
             ? fail("ROCr lists no GPU, with ROCR_VISIBLE_DEVICES='%s' (%s)", visible, rocr_file())
             : fail("ROCr lists no GPU (%s)", rocr_file());
}
