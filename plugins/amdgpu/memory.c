// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Allocates from ROCr's pools, pins host memory, and says who may use which.
#include "memory.h"

#include <stdlib.h>

static enum status allocate_from(hsa_amd_memory_pool_t pool, size_t size, void **address) {
  hsa_status_t status = hsa.amd_memory_pool_allocate(pool, size ? size : 1, 0, address);
  // ROCr's answer to a size beyond the whole pool.
  if (status == HSA_STATUS_ERROR_INVALID_ALLOCATION)
    return fail_with(STATUS_NO_MEMORY, "%zu bytes are more than ROCr can allocate at once", size);
  return rocr_check(status, "hsa_amd_memory_pool_allocate");
}

static bool gpu_can_use(const struct gpu *gpu, hsa_amd_memory_pool_t pool) {
  hsa_amd_memory_pool_access_t access = HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
  hsa_status_t status = hsa.amd_agent_memory_pool_get_info(
      gpu->agent, pool, HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS, &access);
  return status == HSA_STATUS_SUCCESS && access != HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
}

// ROCr replaces an allocation's list of agents with each call, which would unmap it under a copy in
// flight. So the list is always the same: every GPU that can use the pool.
static enum status allow_all_gpus(hsa_amd_memory_pool_t pool, const void *allocation) {
  hsa_agent_t allowed[MAX_GPUS];
  uint32_t count = 0;
  for (int i = 0; i < agents.gpu_count; i++) {
    hsa_amd_memory_pool_access_t access = HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
    TRY(HSA(amd_agent_memory_pool_get_info, agents.gpus[i].agent, pool,
            HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS, &access));
    if (access != HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED)
      allowed[count++] = agents.gpus[i].agent;
  }
  return HSA(amd_agents_allow_access, count, allowed, NULL, allocation);
}

enum status allocate_host_memory(hsa_amd_memory_pool_t pool, size_t size, void **address) {
  TRY(allocate_from(pool, size, address));
  enum status status = allow_all_gpus(pool, *address);
  if (status != STATUS_OK) {
    hsa.amd_memory_pool_free(*address);
    *address = NULL;
  }
  return status;
}

enum status amdgpu_allocate(struct plugin_device *device, enum memory_kind kind, size_t size,
                            void **address) {
  if (kind == MEMORY_DEVICE)
    return allocate_from(device->gpu->pool, size, address);
  const struct numa_node *host = &device->gpu->host;
  // On fine-grained memory only the atomics that PCIe has are sure to work. Coarse-grained memory
  // is cached by the GPU, where all of them do.
  return allocate_host_memory(kind == MEMORY_PINNED ? host->coarse_pool : host->fine_pool, size,
                              address);
}

enum status amdgpu_release(struct plugin_device *device, enum memory_kind kind, void *address) {
  (void)device;
  (void)kind;
  return HSA(amd_memory_pool_free, address);
}

// HSA defines both calls as hints, so a failure loses nothing.
void amdgpu_mark_in_use(void *address, size_t size, bool in_use) {
  if (size)
    (in_use ? hsa.memory_register : hsa.memory_deregister)(address, size);
}

enum status amdgpu_pin(struct plugin_device *device, void *address, size_t size, void **alias) {
  (void)device;
  return HSA(amd_memory_lock, address, size, NULL, 0, alias);
}

enum status amdgpu_unpin(struct plugin_device *device, void *address) {
  (void)device;
  return HSA(amd_memory_unlock, address);
}

static bool is_gpu(hsa_agent_t agent) {
  for (int i = 0; i < agents.gpu_count; i++)
    if (agents.gpus[i].agent.handle == agent.handle)
      return true;
  return false;
}

void *amdgpu_pinned_alias(struct plugin_device *device, const void *address, size_t size) {
  hsa_amd_pointer_info_t info = {.size = sizeof info};
  hsa_agent_t *users = NULL;
  uint32_t user_count = 0;
  if (hsa.amd_pointer_info(address, &info, malloc, &user_count, &users) != HSA_STATUS_SUCCESS)
    return NULL;
  bool usable = false;
  for (uint32_t i = 0; i < user_count; i++)
    usable |= users[i].handle == device->gpu->agent.handle;
  free(users);
  bool pinned = info.type == HSA_EXT_POINTER_TYPE_LOCKED ||
                (info.type == HSA_EXT_POINTER_TYPE_HSA && !is_gpu(info.agentOwner));
  size_t offset = (uintptr_t)address - (uintptr_t)info.hostBaseAddress;
  if (!usable || !pinned || offset > info.sizeInBytes || size > info.sizeInBytes - offset)
    return NULL;
  return (char *)info.agentBaseAddress + offset;
}

bool amdgpu_can_reach(struct plugin_device *device, struct plugin_device *target) {
  return device == target || (gpu_can_use(device->gpu, target->gpu->pool) &&
                              gpu_can_use(target->gpu, device->gpu->pool));
}

enum status share_with_peers(const struct gpu *owner, const void *address) {
  hsa_amd_pointer_info_t info = {.size = sizeof info};
  TRY(HSA(amd_pointer_info, address, &info, NULL, NULL, NULL));
  // Host memory is open to every GPU already.
  if (info.type != HSA_EXT_POINTER_TYPE_HSA || info.agentOwner.handle != owner->agent.handle)
    return STATUS_OK;
  return allow_all_gpus(owner->pool, info.agentBaseAddress);
}
