// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Allocating memory, and mapping it for GPUs.
#include "driver/code.h"
#include "memory/regions.h"
#include "memory/zones.h"

#include <sys/mman.h>

// Waves keep their scratch with their workgroup, so ROCr's aperture for it is addresses only.
static HSAKMT_STATUS reserve_scratch(uint64_t bytes, void **address) {
  *address = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  REQUIRE(*address != MAP_FAILED, NO_MEMORY);
  host_range_add(as_address(*address), bytes, true, 0);
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtAllocMemory(HSAuint32 node, HSAuint64 bytes, HsaMemFlags flags,
                                void **address) {
  REQUIRE(node < machine.agent_count, INVALID_NODE_UNIT);
  REQUIRE(bytes && bytes % PAGE_BYTES == 0, INVALID_PARAMETER);
  if (flags.ui32.Scratch)
    return reserve_scratch(bytes, address);
  const agent *owner = flags.ui32.NonPaged ? &machine.agents[node] : cpu_agent();
  uint64_t start = region_create(
      (region){.bytes = bytes,
               .kind = REGION_POOL,
               .owner = owner,
               .accessible = agent_bit(cpu_agent()),
               .pool_flags = flags.ui32.CoarseGrain ? HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED
                                                    : HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED,
               .driver_flags = flags.Value});
  REQUIRE(start, NO_MEMORY);
  if (!owner->chip)
    zone_release(start, bytes); // the host's new pages hold zeros
  *address = as_pointer(start);
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtFreeMemory(void *address, HSAuint64 bytes) {
  if (zone_of(as_address(address)) == ZONE_NONE) {
    host_range_remove(as_address(address));
    return munmap(address, bytes) ? HSAKMT_STATUS_ERROR : HSAKMT_STATUS_SUCCESS;
  }
  code_forget(as_address(address));
  REQUIRE(region_destroy(as_address(address), REGION_POOL), MEMORY_NOT_REGISTERED);
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtAvailableMemory(HSAuint32 node, HSAuint64 *bytes) {
  REQUIRE(gpu_at(node), INVALID_NODE_UNIT);
  *bytes = memory_available(gpu_at(node));
  return HSAKMT_STATUS_SUCCESS;
}

// Only chips before gfx9 have policies.
HSAKMT_STATUS hsaKmtSetMemoryPolicy(HSAuint32 node, HSAuint32 policy, HSAuint32 alternate_policy,
                                    void *alternate, HSAuint64 bytes) {
  (void)node, (void)policy, (void)alternate_policy, (void)alternate, (void)bytes;
  return HSAKMT_STATUS_NOT_IMPLEMENTED;
}

static bool is_in_process(uint64_t start, uint64_t bytes) {
  return bytes && host_page_allows(start, false) && host_page_allows(start + bytes - 1, false);
}

// It goes through SVM, so hsaKmtQueryPointerInfo knows nothing of it.
HSAKMT_STATUS hsaKmtRegisterMemoryWithFlags(void *address, HSAuint64 bytes, HsaMemFlags flags) {
  uint64_t start = as_address(address);
  REQUIRE(is_in_process(start, bytes), ERROR);
  if (zone_of(start) == ZONE_NONE)
    host_range_add(start, bytes, flags.ui32.CoarseGrain, 0);
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtDeregisterMemory(void *address) {
  host_range_remove(as_address(address));
  return HSAKMT_STATUS_SUCCESS;
}

// The list replaces any earlier one. A part of the scratch aperture needs no mapping.
static HSAKMT_STATUS map_for(agent_set gpus, void *address, HSAuint64 *gpu_address) {
  region found;
  if (region_find(as_address(address), &found))
    region_set_accessible(found.start, gpus);
  else if (!host_range_set_accessible(as_address(address), gpus))
    REQUIRE(host_range_holds(as_address(address)), MEMORY_NOT_REGISTERED);
  if (gpu_address)
    *gpu_address = as_address(address);
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtMapMemoryToGPUNodes(void *address, HSAuint64 bytes, HSAuint64 *gpu_address,
                                        HsaMemMapFlags flags, HSAuint64 count, HSAuint32 *nodes) {
  (void)bytes, (void)flags;
  agent_set gpus = 0;
  for (uint64_t i = 0; i < count; i++) {
    REQUIRE(gpu_at(nodes[i]), INVALID_NODE_UNIT);
    gpus |= agent_bit(gpu_at(nodes[i]));
  }
  return map_for(gpus, address, gpu_address);
}

HSAKMT_STATUS hsaKmtMapMemoryToGPU(void *address, HSAuint64 bytes, HSAuint64 *gpu_address) {
  (void)bytes;
  return map_for(ALL_AGENTS, address, gpu_address);
}

HSAKMT_STATUS hsaKmtUnmapMemoryToGPU(void *address) { return map_for(0, address, NULL); }

HSAKMT_STATUS hsaKmtQueryPointerInfo(const void *address, HsaPointerInfo *info) {
  static _Thread_local uint32_t nodes[MAX_GPUS];
  region found;
  *info = (HsaPointerInfo){.Type = HSA_POINTER_UNKNOWN};
  REQUIRE(region_find(as_address(address), &found) && found.kind == REGION_POOL, ERROR);
  *info = (HsaPointerInfo){.Type = HSA_POINTER_ALLOCATED,
                           .Node = found.owner->node,
                           .MemFlags.Value = found.driver_flags,
                           .CPUAddress = as_pointer(found.start),
                           .GPUAddress = found.start,
                           .SizeInBytes = found.bytes,
                           .MappedNodes = nodes,
                           .UserData = found.user_data};
  for (uint32_t node = 1; node < machine.agent_count; node++)
    if (found.accessible & agent_bit(gpu_at(node)))
      nodes[info->NMappedNodes++] = node;
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtSetMemoryUserData(const void *address, void *data) {
  REQUIRE(region_set_user_data(as_address(address), data), ERROR);
  return HSAKMT_STATUS_SUCCESS;
}

// Pages never move, so of the attributes only access has an effect. It is for good.
HSAKMT_STATUS hsaKmtSVMSetAttr(void *address, HSAuint64 bytes, unsigned count,
                               HSA_SVM_ATTRIBUTE *attributes) {
  uint64_t start = as_address(address);
  REQUIRE(is_in_process(start, bytes), ERROR);
  agent_set gpus = 0;
  for (const HSA_SVM_ATTRIBUTE *each = attributes; each < attributes + count; each++)
    if ((each->type == HSA_SVM_ATTR_ACCESS || each->type == HSA_SVM_ATTR_ACCESS_IN_PLACE) &&
        gpu_at(each->value))
      gpus |= agent_bit(gpu_at(each->value));
  region found;
  if (region_find(start, &found))
    region_set_accessible(found.start, found.accessible | gpus);
  else if (gpus)
    host_range_add(start, bytes, false, gpus);
  return HSAKMT_STATUS_SUCCESS;
}
