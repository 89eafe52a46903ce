// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// HSA: locking host memory, facts about pointers, copies and fills.
#include "gpu/copy.h"
#include "hsa/api.h"
#include "hsa/copy_rings.h"
#include "memory/regions.h"
#include "memory/written.h"
#include "memory/zones.h"

static atomic_bool time_copies;

// The GPU gets an address of its own for the memory, as ROCr may give it.
hsa_status_t hsa_amd_memory_lock(void *host_ptr, size_t size, hsa_agent_t *agents, int num_agent,
                                 void **agent_ptr) {
  REQUIRE_OPEN();
  REQUIRE(host_ptr && size && agent_ptr && num_agent >= 0 && !agents == !num_agent,
          INVALID_ARGUMENT);
  *agent_ptr = NULL;
  agent_set allowed = ALL_AGENTS;
  REQUIRE(!agents || agents_to_set(agents, (size_t)num_agent, &allowed), INVALID_AGENT);
  uint64_t start = as_address(host_ptr);
  if (!host_page_allows(start, false) || !host_page_allows(start + size - 1, false))
    return HSA_STATUS_ERROR;
  *agent_ptr = as_pointer(
      region_create((region){.bytes = size,
                             .storage = host_ptr,
                             .kind = REGION_LOCKED,
                             .owner = cpu_agent(),
                             .accessible = allowed | agent_bit(cpu_agent()),
                             .pool_flags = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED}));
  return *agent_ptr ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_OUT_OF_RESOURCES;
}

// ROCr does not object to memory that is not locked.
hsa_status_t hsa_amd_memory_unlock(void *host_ptr) {
  REQUIRE_OPEN();
  region_unlock(host_ptr);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_memory_register(void *ptr, size_t size) {
  REQUIRE_OPEN();
  REQUIRE(size || !ptr, INVALID_ARGUMENT);
  region_register_range(as_address(ptr), size);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_memory_deregister(void *ptr, size_t size) {
  (void)size;
  REQUIRE_OPEN();
  region_deregister_range(as_address(ptr));
  return HSA_STATUS_SUCCESS;
}

static hsa_status_t list_gpus(agent_set set, void *(*alloc)(size_t), uint32_t *count,
                              hsa_agent_t **list) {
  *count = 0;
  *list = alloc(machine.agent_count * sizeof **list);
  REQUIRE(*list, OUT_OF_RESOURCES);
  for (unsigned node = 1; node < machine.agent_count; node++)
    if (set & agent_bit(&machine.agents[node]))
      (*list)[(*count)++] = agent_handle(&machine.agents[node]);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_pointer_info(const void *ptr, hsa_amd_pointer_info_t *info,
                                  void *(*alloc)(size_t), uint32_t *num_agents_accessible,
                                  hsa_agent_t **accessible) {
  REQUIRE_OPEN();
  REQUIRE(ptr && info && info->size, INVALID_ARGUMENT);
  hsa_amd_pointer_info_t answer = {.size = MIN(info->size, sizeof answer)};
  region found = {0};
  if (region_find(as_address(ptr), &found) || region_find_lock(ptr, &found)) {
    bool locked = found.kind == REGION_LOCKED;
    answer.type = locked ? HSA_EXT_POINTER_TYPE_LOCKED : HSA_EXT_POINTER_TYPE_HSA;
    answer.agentBaseAddress = as_pointer(found.start);
    answer.hostBaseAddress = locked || zone_of(found.start) == ZONE_VISIBLE ? found.storage : NULL;
    answer.sizeInBytes = found.bytes;
    answer.userData = found.user_data;
    answer.agentOwner = agent_handle(found.owner);
    answer.global_flags = found.pool_flags;
  }
  memcpy(info, &answer, answer.size);
  if (alloc && num_agents_accessible && accessible)
    return list_gpus(found.accessible, alloc, num_agents_accessible, accessible);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_pointer_info_set_userdata(const void *ptr, void *userdata) {
  REQUIRE_OPEN();
  REQUIRE(region_set_user_data(as_address(ptr), userdata), INVALID_ARGUMENT);
  return HSA_STATUS_SUCCESS;
}

// For a blocking copy ROCr finds an engine that reaches the memory, and locks it if need be.
static uint8_t *reach_anyhow(const void *pointer, size_t bytes, bool write) {
  region found;
  const agent *engine = region_find(as_address(pointer), &found) ? found.owner : cpu_agent();
  return copy_resolve(engine, as_address(pointer), bytes, write);
}

hsa_status_t hsa_memory_copy(void *dst, const void *src, size_t size) {
  REQUIRE_OPEN();
  REQUIRE(dst && src, INVALID_ARGUMENT);
  if (!size)
    return HSA_STATUS_SUCCESS;
  const uint8_t *from = reach_anyhow(src, size, false);
  uint8_t *to = reach_anyhow(dst, size, true);
  REQUIRE(from && to, INVALID_ARGUMENT);
  memmove(to, from, size);
  written_copy(as_address(dst), as_address(src), size);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_fill(void *ptr, uint32_t value, size_t count) {
  REQUIRE_OPEN();
  REQUIRE(ptr && as_address(ptr) % sizeof value == 0, INVALID_ARGUMENT);
  if (!count)
    return HSA_STATUS_SUCCESS;
  region found;
  REQUIRE(region_find(as_address(ptr), &found) || region_find_lock(ptr, &found),
          INVALID_ALLOCATION);
  uint64_t offset = as_address(ptr) - found.start;
  if (offset >= found.bytes)
    offset = as_address(ptr) - as_address(found.storage);
  REQUIRE(count <= (found.bytes - offset) / sizeof value, INVALID_ALLOCATION);
  uint32_t *words = (uint32_t *)(found.storage + offset);
  for (size_t i = 0; i < count; i++)
    words[i] = value;
  written_mark(as_address(ptr), count * sizeof value);
  return HSA_STATUS_SUCCESS;
}

// As in ROCr, the addresses are not checked until the copy runs, and an empty copy never signals.
hsa_status_t hsa_amd_memory_async_copy(void *dst, hsa_agent_t dst_agent, const void *src,
                                       hsa_agent_t src_agent, size_t size, uint32_t num_dep_signals,
                                       const hsa_signal_t *dep_signals,
                                       hsa_signal_t completion_signal) {
  REQUIRE_OPEN();
  REQUIRE(dst && src && !num_dep_signals == !dep_signals, INVALID_ARGUMENT);
  const agent *from = agent_of(src_agent);
  const agent *to = agent_of(dst_agent);
  REQUIRE(from && to, INVALID_AGENT);
  REQUIRE(signal_of(completion_signal), INVALID_SIGNAL);
  for (uint32_t i = 0; i < num_dep_signals; i++)
    REQUIRE(signal_of(dep_signals[i]), INVALID_SIGNAL);
  if (!size)
    return HSA_STATUS_SUCCESS;
  copy *job = allocate(sizeof *job + num_dep_signals * sizeof(signal_object *));
  *job = (copy){.destination = as_address(dst),
                .source = as_address(src),
                .bytes = size,
                .timed = time_copies,
                .completion = signal_of(completion_signal),
                .dependency_count = num_dep_signals};
  for (uint32_t i = 0; i < num_dep_signals; i++)
    job->dependencies[i] = signal_of(dep_signals[i]);
  copy_rings_add(to, from, job);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_profiling_async_copy_enable(bool enable) {
  REQUIRE_OPEN();
  time_copies = enable;
  return HSA_STATUS_SUCCESS;
}
