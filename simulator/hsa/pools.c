// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// HSA: memory pools and their allocations. A pool's handle is its owner's, plus its kind.
#include "hsa/api.h"
#include "memory/regions.h"

typedef enum { POOL_FINE, POOL_KERNARG, POOL_COARSE, POOL_LDS, POOL_KINDS } pool_kind;

_Static_assert(_Alignof(agent) >= POOL_KINDS, "the kind fits in a handle's low bits");

enum { LOCATION_CPU, LOCATION_GPU };
enum { DEVICE_BLOCK_BYTES = 2 << 20 };

typedef struct {
  const agent *owner;
  pool_kind kind;
} pool;

static const uint32_t pool_flags[POOL_KINDS] = {
    [POOL_FINE] = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED,
    [POOL_KERNARG] =
        HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED | HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT,
    [POOL_COARSE] = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED,
};

static bool has_pool(const agent *owner, pool_kind kind) {
  return owner->chip ? kind >= POOL_COARSE : kind <= POOL_COARSE;
}

static bool pool_of(hsa_amd_memory_pool_t handle, pool *found) {
  found->kind = handle.handle % POOL_KINDS;
  found->owner = agent_of((hsa_agent_t){handle.handle - found->kind});
  return found->owner && has_pool(found->owner, found->kind);
}

hsa_status_t hsa_amd_agent_iterate_memory_pools(
    hsa_agent_t handle, hsa_status_t (*callback)(hsa_amd_memory_pool_t memory_pool, void *data),
    void *data) {
  REQUIRE_OPEN();
  const agent *owner = agent_of(handle);
  REQUIRE(owner, INVALID_AGENT);
  REQUIRE(callback, INVALID_ARGUMENT);
  hsa_status_t status = HSA_STATUS_SUCCESS;
  for (pool_kind kind = 0; !status && kind < POOL_KINDS; kind++)
    if (has_pool(owner, kind))
      status = callback((hsa_amd_memory_pool_t){handle.handle + kind}, data);
  return status;
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t memory_pool,
                                          hsa_amd_memory_pool_info_t attribute, void *value) {
  REQUIRE_OPEN();
  pool pool;
  REQUIRE(pool_of(memory_pool, &pool), INVALID_MEMORY_POOL);
  REQUIRE(value, INVALID_ARGUMENT);
  const chip *chip = pool.owner->chip;
  bool global = pool.kind != POOL_LDS;
  switch ((int)attribute) {
  case HSA_AMD_MEMORY_POOL_INFO_SEGMENT:
    return ANSWER(value, uint32_t, global ? HSA_AMD_SEGMENT_GLOBAL : HSA_AMD_SEGMENT_GROUP);
  case HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS:
    return ANSWER(value, uint32_t, pool_flags[pool.kind]);
  case HSA_AMD_MEMORY_POOL_INFO_SIZE:
    return ANSWER(value, size_t,
                  chip && !global ? chip->design->lds_kib << 10 : memory_capacity(pool.owner));
  case HSA_AMD_MEMORY_POOL_INFO_ALLOC_MAX_SIZE:
    return ANSWER(value, size_t, global ? memory_capacity(pool.owner) : 0);
  case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED:
    return ANSWER(value, bool, global);
  case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_GRANULE:
  case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALIGNMENT:
    return ANSWER(value, size_t, global ? PAGE_BYTES : 0);
  case POOL_INFO_RUNTIME_ALLOC_REC_GRANULE:
    return ANSWER(value, size_t, (size_t)global *(chip ? DEVICE_BLOCK_BYTES : PAGE_BYTES));
  case HSA_AMD_MEMORY_POOL_INFO_ACCESSIBLE_BY_ALL:
    return ANSWER(value, bool, !chip);
  case POOL_INFO_LOCATION:
    REQUIRE(global, INVALID_ARGUMENT);
    return ANSWER(value, uint32_t, chip ? LOCATION_GPU : LOCATION_CPU);
  default:
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

static hsa_amd_memory_pool_access_t access_to(pool pool, const agent *agent) {
  if (agent == pool.owner)
    return HSA_AMD_MEMORY_POOL_ACCESS_ALLOWED_BY_DEFAULT;
  if (pool.kind == POOL_LDS || (!agent->chip && !agent_shows_its_memory(pool.owner)))
    return HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
  return HSA_AMD_MEMORY_POOL_ACCESS_DISALLOWED_BY_DEFAULT;
}

hsa_status_t hsa_amd_agent_memory_pool_get_info(hsa_agent_t handle,
                                                hsa_amd_memory_pool_t memory_pool,
                                                hsa_amd_agent_memory_pool_info_t attribute,
                                                void *value) {
  REQUIRE_OPEN();
  const agent *agent = agent_of(handle);
  pool pool;
  REQUIRE(agent, INVALID_AGENT);
  REQUIRE(pool_of(memory_pool, &pool), INVALID_MEMORY_POOL);
  REQUIRE(value, INVALID_ARGUMENT);
  hsa_amd_memory_pool_access_t access = access_to(pool, agent);
  bool linked = access == HSA_AMD_MEMORY_POOL_ACCESS_DISALLOWED_BY_DEFAULT;
  switch (attribute) {
  case HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS:
    return ANSWER(value, hsa_amd_memory_pool_access_t, access);
  case HSA_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS:
    return ANSWER(value, uint32_t, linked);
  case HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO:
    return ANSWER(value, hsa_amd_memory_pool_link_info_t, .atomic_support_32bit = linked,
                  .atomic_support_64bit = linked, .coherent_support = linked && machine.apu,
                  .link_type = HSA_AMD_LINK_INFO_TYPE_PCIE);
  default:
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t memory_pool, size_t size,
                                          uint32_t flags, void **ptr) {
  (void)flags;
  REQUIRE_OPEN();
  REQUIRE(size && ptr, INVALID_ARGUMENT);
  pool pool;
  REQUIRE(pool_of(memory_pool, &pool), INVALID_MEMORY_POOL);
  REQUIRE(pool.kind != POOL_LDS && size <= memory_capacity(pool.owner), INVALID_ALLOCATION);
  *ptr = as_pointer(region_create((region){.bytes = size,
                                           .kind = REGION_POOL,
                                           .owner = pool.owner,
                                           .accessible = agent_bit(pool.owner),
                                           .pool_flags = pool_flags[pool.kind]}));
  return *ptr ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_OUT_OF_RESOURCES;
}

hsa_status_t hsa_amd_memory_pool_free(void *ptr) {
  REQUIRE_OPEN();
  REQUIRE(!ptr || region_destroy(as_address(ptr), REGION_POOL), INVALID_ALLOCATION);
  return HSA_STATUS_SUCCESS;
}

// The list replaces any earlier one.
hsa_status_t hsa_amd_agents_allow_access(uint32_t num_agents, const hsa_agent_t *agents,
                                         const uint32_t *flags, const void *ptr) {
  REQUIRE_OPEN();
  REQUIRE(num_agents && agents && !flags && ptr, INVALID_ARGUMENT);
  agent_set allowed;
  REQUIRE(agents_to_set(agents, num_agents, &allowed), INVALID_AGENT);
  region found;
  REQUIRE(region_find(as_address(ptr), &found) && found.kind == REGION_POOL, INVALID_ALLOCATION);
  if ((allowed & agent_bit(cpu_agent())) && !agent_shows_its_memory(found.owner)) {
    say("hsa_amd_agents_allow_access: the CPU may never access the device memory at %p", ptr);
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
  REQUIRE(region_set_accessible(as_address(ptr), allowed), INVALID_ALLOCATION);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_lock_to_pool(void *host_ptr, size_t size, hsa_agent_t *agents,
                                         int num_agent, hsa_amd_memory_pool_t memory_pool,
                                         uint32_t flags, void **agent_ptr) {
  REQUIRE_OPEN();
  pool pool;
  REQUIRE(!flags, INVALID_ARGUMENT);
  REQUIRE(pool_of(memory_pool, &pool) && !pool.owner->chip, INVALID_MEMORY_POOL);
  return hsa_amd_memory_lock(host_ptr, size, agents, num_agent, agent_ptr);
}
