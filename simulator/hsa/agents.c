// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// HSA: agents and their instruction sets. An ISA's handle is its GPU's.
#include "hsa/api.h"
#include "memory/regions.h"

#include <stdio.h>
#include <unistd.h>

#define ISA_PREFIX "amdgcn-amd-amdhsa--"

enum { NAME_BYTES = 64, CLOCK_MHZ = 1700, CACHE_LINE_BYTES = 64, FBARRIERS = 32 };

bool agents_to_set(const hsa_agent_t *handles, size_t count, agent_set *set) {
  *set = 0;
  for (size_t i = 0; i < count; i++) {
    if (!agent_of(handles[i]))
      return false;
    *set |= agent_bit(agent_of(handles[i]));
  }
  return true;
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*callback)(hsa_agent_t agent, void *data),
                                void *data) {
  REQUIRE_OPEN();
  REQUIRE(callback, INVALID_ARGUMENT);
  hsa_status_t status = HSA_STATUS_SUCCESS;
  for (unsigned node = 0; !status && node < machine.agent_count; node++)
    status = callback(agent_handle(&machine.agents[node]), data);
  return status;
}

static hsa_status_t answer_name(void *value, const char *name, const char *suffix) {
  memset(value, 0, NAME_BYTES - 1);
  snprintf(value, NAME_BYTES, "%s%s", name, suffix);
  return HSA_STATUS_SUCCESS;
}

static hsa_status_t answer_uuid(void *value, const char *uuid) {
  memcpy(value, uuid, strlen(uuid) + 1);
  return HSA_STATUS_SUCCESS;
}

static hsa_status_t describe_any_agent(const agent *agent, int attribute, void *value) {
  switch (attribute) {
  case HSA_AGENT_INFO_MACHINE_MODEL:
    return ANSWER(value, hsa_machine_model_t, HSA_MACHINE_MODEL_LARGE);
  case HSA_AGENT_INFO_DEFAULT_FLOAT_ROUNDING_MODE:
    return ANSWER(value, uint32_t, HSA_DEFAULT_FLOAT_ROUNDING_MODE_NEAR);
  case HSA_AGENT_INFO_QUEUE_TYPE:
    return ANSWER(value, hsa_queue_type32_t, HSA_QUEUE_TYPE_MULTI);
  case HSA_AGENT_INFO_NODE:
  case HSA_AMD_AGENT_INFO_DRIVER_NODE_ID:
    return ANSWER(value, uint32_t, agent->node);
  case HSA_AMD_AGENT_INFO_BDFID:
    return ANSWER(value, uint32_t, agent->node << 8);
  case HSA_AGENT_INFO_EXTENSIONS:
    return ANSWER(value, uint8_t[128], 0);
  case HSA_AGENT_INFO_VERSION_MAJOR:
  case HSA_AGENT_INFO_VERSION_MINOR:
    return ANSWER(value, uint16_t, 1);
  case HSA_AGENT_INFO_CACHE_SIZE:
    return ANSWER(value, uint32_t[4], 0);
  case HSA_AMD_AGENT_INFO_CACHELINE_SIZE:
    return ANSWER(value, uint32_t, CACHE_LINE_BYTES);
  case HSA_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY:
    return ANSWER(value, uint32_t, CLOCK_MHZ);
  case HSA_AMD_AGENT_INFO_CHIP_ID:
  case HSA_AMD_AGENT_INFO_DOMAIN:
  case HSA_AMD_AGENT_INFO_ASIC_REVISION:
  case HSA_AMD_AGENT_INFO_MAX_ADDRESS_WATCH_POINTS:
  case HSA_AMD_AGENT_INFO_MEMORY_WIDTH:
  case HSA_AMD_AGENT_INFO_MEMORY_MAX_FREQUENCY:
    return ANSWER(value, uint32_t, 0);
  case HSA_AMD_AGENT_INFO_COOPERATIVE_QUEUES:
    return ANSWER(value, bool, false);
  case HSA_AMD_AGENT_INFO_SVM_DIRECT_HOST_ACCESS:
    return ANSWER(value, bool, !agent->chip || machine.apu);
  default:
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

static hsa_status_t describe_cpu(const agent *cpu, int attribute, void *value) {
  switch (attribute) {
  case HSA_AGENT_INFO_NAME:
  case HSA_AGENT_INFO_VENDOR_NAME:
  case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
    return answer_name(value, "CPU", "");
  case HSA_AMD_AGENT_INFO_UUID:
    return answer_uuid(value, "CPU-XX");
  case HSA_AGENT_INFO_DEVICE:
    return ANSWER(value, hsa_device_type_t, HSA_DEVICE_TYPE_CPU);
  case HSA_AGENT_INFO_PROFILE:
    return ANSWER(value, hsa_profile_t, HSA_PROFILE_FULL);
  case HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT:
    return ANSWER(value, uint32_t, (uint32_t)sysconf(_SC_NPROCESSORS_ONLN));
  case HSA_AGENT_INFO_FEATURE:
  case HSA_AGENT_INFO_WAVEFRONT_SIZE:
  case HSA_AGENT_INFO_WORKGROUP_MAX_SIZE:
  case HSA_AGENT_INFO_GRID_MAX_SIZE:
  case HSA_AGENT_INFO_QUEUES_MAX:
  case HSA_AGENT_INFO_QUEUE_MIN_SIZE:
  case HSA_AGENT_INFO_QUEUE_MAX_SIZE:
    return ANSWER(value, uint32_t, 0);
  case AGENT_INFO_TIMESTAMP_FREQUENCY:
    return ANSWER(value, uint64_t, SECOND);
  default:
    return describe_any_agent(cpu, attribute, value);
  }
}

static hsa_status_t describe_gpu(const agent *gpu, int attribute, void *value) {
  switch (attribute) {
  case HSA_AGENT_INFO_NAME:
    return answer_name(value, gpu->chip->name, "");
  case HSA_AGENT_INFO_VENDOR_NAME:
    return answer_name(value, "AMD", "");
  case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
    return answer_name(value, "Simulated ", gpu->chip->name);
  case HSA_AMD_AGENT_INFO_UUID:
    return answer_uuid(value, gpu->uuid);
  case HSA_AGENT_INFO_DEVICE:
    return ANSWER(value, hsa_device_type_t, HSA_DEVICE_TYPE_GPU);
  case HSA_AGENT_INFO_PROFILE:
    return ANSWER(value, hsa_profile_t, HSA_PROFILE_BASE);
  case HSA_AGENT_INFO_FEATURE:
    return ANSWER(value, hsa_agent_feature_t, HSA_AGENT_FEATURE_KERNEL_DISPATCH);
  case HSA_AGENT_INFO_ISA:
    return ANSWER(value, hsa_isa_t, as_address(gpu));
  case HSA_AGENT_INFO_FAST_F16_OPERATION:
    return ANSWER(value, bool, true);
  case HSA_AGENT_INFO_WAVEFRONT_SIZE:
    return ANSWER(value, uint32_t, gpu->isa.has_wave32 ? 32 : 64);
  case HSA_AGENT_INFO_WORKGROUP_MAX_DIM:
    return ANSWER(value, uint16_t[3], MAX_WORKGROUP_SIZE, MAX_WORKGROUP_SIZE, MAX_WORKGROUP_SIZE);
  case HSA_AGENT_INFO_WORKGROUP_MAX_SIZE:
    return ANSWER(value, uint32_t, MAX_WORKGROUP_SIZE);
  case HSA_AGENT_INFO_GRID_MAX_DIM:
    return ANSWER(value, hsa_dim3_t, UINT32_MAX, UINT32_MAX, UINT32_MAX);
  case HSA_AGENT_INFO_GRID_MAX_SIZE:
    return ANSWER(value, uint32_t, UINT32_MAX);
  case HSA_AGENT_INFO_FBARRIER_MAX_SIZE:
    return ANSWER(value, uint32_t, FBARRIERS);
  case HSA_AGENT_INFO_QUEUES_MAX:
    return ANSWER(value, uint32_t, MAX_QUEUES);
  case HSA_AGENT_INFO_QUEUE_MIN_SIZE:
    return ANSWER(value, uint32_t, MIN_QUEUE_SIZE);
  case HSA_AGENT_INFO_QUEUE_MAX_SIZE:
    return ANSWER(value, uint32_t, MAX_QUEUE_SIZE);
  case HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT:
  case HSA_AMD_AGENT_INFO_COOPERATIVE_COMPUTE_UNIT_COUNT:
    return ANSWER(value, uint32_t, gpu->compute_units);
  case HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU:
    return ANSWER(value, uint32_t, gpu->chip->design->waves);
  case HSA_AMD_AGENT_INFO_NUM_SIMDS_PER_CU:
    return ANSWER(value, uint32_t, gpu->chip->design->simds);
  case HSA_AMD_AGENT_INFO_NUM_SHADER_ENGINES:
    return ANSWER(value, uint32_t, howmany(gpu->compute_units, UNITS_PER_ENGINE));
  case HSA_AMD_AGENT_INFO_NUM_SHADER_ARRAYS_PER_SE:
    return ANSWER(value, uint32_t, 1);
  case AGENT_INFO_NUM_XCC:
    return ANSWER(value, uint32_t, gpu->chip->design->dies);
  case AGENT_INFO_MEMORY_AVAIL:
    return ANSWER(value, uint64_t, memory_available(gpu));
  case AGENT_INFO_TIMESTAMP_FREQUENCY:
    return ANSWER(value, uint64_t, SECOND / NANOSECONDS_PER_TICK);
  case AGENT_INFO_NEAREST_CPU:
    return ANSWER(value, hsa_agent_t, agent_handle(cpu_agent()).handle);
  case AGENT_INFO_MEMORY_PROPERTIES:
    return ANSWER(value, uint8_t[8], (uint8_t)(machine.apu << MEMORY_PROPERTY_AGENT_IS_APU));
  default:
    return describe_any_agent(gpu, attribute, value);
  }
}

hsa_status_t hsa_agent_get_info(hsa_agent_t handle, hsa_agent_info_t attribute, void *value) {
  REQUIRE_OPEN();
  const agent *agent = agent_of(handle);
  REQUIRE(agent, INVALID_AGENT);
  REQUIRE(value, INVALID_ARGUMENT);
  return (agent->chip ? describe_gpu : describe_cpu)(agent, (int)attribute, value);
}

hsa_status_t hsa_agent_iterate_isas(hsa_agent_t handle,
                                    hsa_status_t (*callback)(hsa_isa_t isa, void *data),
                                    void *data) {
  REQUIRE_OPEN();
  const agent *agent = agent_of(handle);
  REQUIRE(agent, INVALID_AGENT);
  REQUIRE(callback, INVALID_ARGUMENT);
  return agent->chip ? callback((hsa_isa_t){handle.handle}, data) : HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_isa_get_info_alt(hsa_isa_t isa, hsa_isa_info_t attribute, void *value) {
  REQUIRE_OPEN();
  const agent *gpu = agent_of((hsa_agent_t){isa.handle});
  REQUIRE(gpu && gpu->chip, INVALID_ISA);
  REQUIRE(value, INVALID_ARGUMENT);
  // ROCr counts the terminating null.
  size_t name_bytes = sizeof ISA_PREFIX + strlen(gpu->target_id);
  switch (attribute) {
  case HSA_ISA_INFO_NAME_LENGTH:
    return ANSWER(value, uint32_t, (uint32_t)name_bytes);
  case HSA_ISA_INFO_NAME:
    snprintf(value, name_bytes, ISA_PREFIX "%s", gpu->target_id);
    return HSA_STATUS_SUCCESS;
  case HSA_ISA_INFO_FAST_F16_OPERATION:
    return describe_gpu(gpu, HSA_AGENT_INFO_FAST_F16_OPERATION, value);
  case HSA_ISA_INFO_WORKGROUP_MAX_DIM:
    return describe_gpu(gpu, HSA_AGENT_INFO_WORKGROUP_MAX_DIM, value);
  case HSA_ISA_INFO_WORKGROUP_MAX_SIZE:
    return describe_gpu(gpu, HSA_AGENT_INFO_WORKGROUP_MAX_SIZE, value);
  case HSA_ISA_INFO_GRID_MAX_DIM:
    return describe_gpu(gpu, HSA_AGENT_INFO_GRID_MAX_DIM, value);
  case HSA_ISA_INFO_GRID_MAX_SIZE:
    return ANSWER(value, uint64_t, UINT64_MAX);
  default:
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}
