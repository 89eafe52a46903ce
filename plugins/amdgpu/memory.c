// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Allocates from ROCr's pools, pins host memory, and says who may use which.
#include "memory.h"

#include "common/driver.h"

#include <pthread.h>
#include <stdlib.h>

// ROCr pins memory through the kernel's SVM interface, and then knows nothing of it.
struct pin {
  char *address, *alias;
  size_t size;
  struct pin *next;
};

static pthread_mutex_t pins_lock = PTHREAD_MUTEX_INITIALIZER;
static struct pin *pins; // newest first

static enum status allocate_from(hsa_amd_memory_pool_t pool, size_t size, void **address) {
  hsa_status_t status = hsa.amd_memory_pool_allocate(pool, size ? size : 1, 0, address);
  // ROCr's answer to a size beyond the whole pool.
  if (status == HSA_STATUS_ERROR_INVALID_ALLOCATION)
    return fail_with(STATUS_NO_MEMORY, "%zu bytes are more than ROCr can allocate at once", size);
  return rocr_check(status, "hsa_amd_memory_pool_allocate");
}

static bool can_use(hsa_agent_t agent, hsa_amd_memory_pool_t pool) {
  hsa_amd_memory_pool_access_t access = HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
  hsa_status_t status = hsa.amd_agent_memory_pool_get_info(
      agent, pool, HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS, &access);
  return status == HSA_STATUS_SUCCESS && access != HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
}

// ROCr replaces an allocation's list of agents with each call, which would unmap it under a copy in
// flight. So the list is always the same: every agent that can use the pool.
static enum status allow_all(hsa_amd_memory_pool_t pool, const void *allocation) {
  hsa_agent_t allowed[MAX_GPUS + 1] = {agents.gpus[0].host.cpu};
  uint32_t count = can_use(allowed[0], pool);
  for (int i = 0; i < agents.gpu_count; i++) {
    hsa_amd_memory_pool_access_t access = HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
    TRY(HSA(amd_agent_memory_pool_get_info, agents.gpus[i].agent, pool,
            HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS, &access));
    if (access != HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED)
      allowed[count++] = agents.gpus[i].agent;
  }
  return HSA(amd_agents_allow_access, count, allowed, NULL, allocation);
}

enum status allocate_for_all(hsa_amd_memory_pool_t pool, size_t size, void **address) {
  TRY(allocate_from(pool, size, address));
  enum status status = allow_all(pool, *address);
  if (status != STATUS_OK) {
    hsa.amd_memory_pool_free(*address);
    *address = NULL;
  }
  return status;
}

// Under unified memory, where the host's use of it is the exception.
static bool shares_own_memory(const struct gpu *gpu) {
  bool all_can = gpu->properties.reaches_host_memory && can_use(agents.gpus[0].host.cpu, gpu->pool);
  for (int i = 0; i < agents.gpu_count; i++)
    all_can &= can_use(agents.gpus[i].agent, gpu->pool);
  return all_can;
}

// On fine-grained memory only the atomics that PCIe has are sure to work. Coarse-grained memory is
// cached by the GPU, where all of them do.
enum status amdgpu_allocate(struct plugin_device *device, enum memory_kind kind, size_t size,
                            void **address) {
  const struct gpu *gpu = device->gpu;
  if (kind == MEMORY_DEVICE)
    return allocate_from(gpu->pool, size, address);
  if (kind == MEMORY_MANAGED && shares_own_memory(gpu)) {
    enum status status = allocate_for_all(gpu->pool, size, address);
    if (status != STATUS_NO_MEMORY)
      return status;
  }
  return allocate_for_all(kind == MEMORY_COHERENT ? gpu->host.fine_pool : gpu->host.coarse_pool,
                          size, address);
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
  struct pin *pin = malloc(sizeof *pin);
  if (!pin)
    return out_of_host_memory();
  enum status status = HSA(amd_memory_lock, address, size, NULL, 0, alias);
  if (status != STATUS_OK) {
    free(pin);
    return status;
  }
  pthread_mutex_lock(&pins_lock);
  *pin = (struct pin){address, *alias, size, pins};
  pins = pin;
  pthread_mutex_unlock(&pins_lock);
  return STATUS_OK;
}

enum status amdgpu_unpin(struct plugin_device *device, void *address) {
  (void)device;
  pthread_mutex_lock(&pins_lock);
  struct pin **link = &pins;
  while (*link && (*link)->address != address)
    link = &(*link)->next;
  struct pin *pin = *link;
  if (pin)
    *link = pin->next;
  pthread_mutex_unlock(&pins_lock);
  free(pin);
  return HSA(amd_memory_unlock, address);
}

static bool holds(const void *start, size_t bytes, const void *address, size_t size) {
  size_t offset = (uintptr_t)address - (uintptr_t)start;
  return offset <= bytes && size <= bytes - offset;
}

static void *own_alias(const char *address, size_t size) {
  pthread_mutex_lock(&pins_lock);
  const struct pin *pin = pins;
  while (pin && !holds(pin->address, pin->size, address, size))
    pin = pin->next;
  void *alias = pin ? pin->alias + (address - pin->address) : NULL;
  pthread_mutex_unlock(&pins_lock);
  return alias;
}

static bool is_gpu(hsa_agent_t agent) {
  for (int i = 0; i < agents.gpu_count; i++)
    if (agents.gpus[i].agent.handle == agent.handle)
      return true;
  return false;
}

void *amdgpu_pinned_alias(struct plugin_device *device, const void *address, size_t size) {
  void *alias = own_alias(address, size);
  if (alias)
    return alias;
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
  if (!usable || !pinned || !holds(info.hostBaseAddress, info.sizeInBytes, address, size))
    return NULL;
  return (char *)info.agentBaseAddress + ((const char *)address - (char *)info.hostBaseAddress);
}

bool amdgpu_can_reach(struct plugin_device *device, struct plugin_device *target) {
  return device == target || (can_use(device->gpu->agent, target->gpu->pool) &&
                              can_use(target->gpu->agent, device->gpu->pool));
}

enum status share_with_peers(const struct gpu *owner, const void *address) {
  hsa_amd_pointer_info_t info = {.size = sizeof info};
  TRY(HSA(amd_pointer_info, address, &info, NULL, NULL, NULL));
  // Host memory is open to every GPU already.
  if (info.type != HSA_EXT_POINTER_TYPE_HSA || info.agentOwner.handle != owner->agent.handle)
    return STATUS_OK;
  return allow_all(owner->pool, info.agentBaseAddress);
}
