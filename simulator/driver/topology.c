// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Opening the driver, and what it tells of the machine: node 0 is the CPU, and each GPU a node.
#include "checks/checks.h"
#include "driver/events.h"
#include "driver/queues.h"
#include "memory/regions.h"
#include "memory/zones.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// The first version of the kernel's interface in which events have ages.
enum { INTERFACE_MAJOR = 1, INTERFACE_MINOR = 14 };
enum { AQL_DOORBELLS = 2, SCRATCH_SLOTS_PER_UNIT = 32, COPY_ENGINES = 2, FIRMWARE = 100 };
enum { PCI_VENDOR_AMD = 0x1002, PCI_DEVICE_APU = 0x74a0, PCI_DEVICE_CARD = 0x740c };
enum { HOST_LINK_WEIGHT = 20, PEER_LINK_WEIGHT = 40, CLOCK_MHZ = 1700, CACHE_LINE_BYTES = 64 };

// The end of HsaNodeProperties, which 5.2.3 still calls reserved.
typedef struct {
  uint32_t dies, gpu_id, family;
} newer_properties;

static bool is_open;

static void open_once(void) {
  front_end = &driver_front_end;
  is_open = machine_configure(true) && zones_reserve() && events_open();
  checks_start();
}

HSAKMT_STATUS hsaKmtOpenKFD(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_once);
  return is_open ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_KERNEL_IO_CHANNEL_NOT_OPENED;
}

// The machine lasts as long as the process.
HSAKMT_STATUS hsaKmtCloseKFD(void) { return HSAKMT_STATUS_SUCCESS; }
HSAKMT_STATUS hsaKmtReleaseSystemProperties(void) { return HSAKMT_STATUS_SUCCESS; }

HSAKMT_STATUS hsaKmtGetVersion(HsaVersionInfo *version) {
  *version = (HsaVersionInfo){INTERFACE_MAJOR, INTERFACE_MINOR};
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtAcquireSystemProperties(HsaSystemProperties *system) {
  *system = (HsaSystemProperties){.NumNodes = machine.agent_count};
  return HSAKMT_STATUS_SUCCESS;
}

// The kernel lists a link from the host to a GPU only if the host can reach the GPU's memory.
static unsigned list_links(unsigned from, HsaIoLinkProperties links[MAX_GPUS]) {
  unsigned count = 0;
  for (unsigned to = 0; to < machine.agent_count; to++)
    if (to != from && (from || agent_shows_its_memory(&machine.agents[to])))
      links[count++] =
          (HsaIoLinkProperties){.IoLinkType = HSA_IOLINKTYPE_PCIEXPRESS,
                                .NodeFrom = from,
                                .NodeTo = to,
                                .Weight = from && to ? PEER_LINK_WEIGHT : HOST_LINK_WEIGHT};
  return count;
}

enum { MAX_BANKS = 3 };

static unsigned list_banks(const agent *node, HsaMemoryProperties banks[MAX_BANKS]) {
  banks[0] = (HsaMemoryProperties){HSA_HEAPTYPE_SYSTEM, .SizeInBytes = memory_capacity(node)};
  if (!node->chip)
    return 1;
  banks[0].HeapType = agent_shows_its_memory(node) ? HSA_HEAPTYPE_FRAME_BUFFER_PUBLIC
                                                   : HSA_HEAPTYPE_FRAME_BUFFER_PRIVATE;
  banks[1] = (HsaMemoryProperties){HSA_HEAPTYPE_GPU_LDS,
                                   .SizeInBytes = (uint64_t)node->chip->design->lds_kib << 10,
                                   .VirtualBaseAddress = (uint64_t)LDS_APERTURE << 32};
  banks[2] = (HsaMemoryProperties){HSA_HEAPTYPE_GPU_SCRATCH, .SizeInBytes = UINT64_C(1) << 32,
                                   .VirtualBaseAddress = (uint64_t)SCRATCH_APERTURE << 32};
  return MAX_BANKS;
}

static void put_name(HsaNodeProperties *node, const char *prefix, const char *name) {
  char text[HSA_PUBLIC_NAME_SIZE];
  snprintf(text, sizeof text, "%s%s", prefix, name);
  for (size_t i = 0; text[i]; i++)
    node->MarketingName[i] = (uint16_t)text[i];
}

// The last two characters of a name are the minor version and the stepping, in hexadecimal.
static HSA_ENGINE_ID engine_id(const agent *gpu) {
  const char *name = gpu->chip->name;
  unsigned low = (unsigned)strtoul(name + strlen(name) - 2, NULL, 16);
  return (HSA_ENGINE_ID){.ui32 = {FIRMWARE, gpu->isa.generation, low >> 4, low & 0xf}};
}

static void describe_gpu(const agent *gpu, HsaNodeProperties *node) {
  static const uint32_t families[] = {
      [ISA_GFX9] = 141, [ISA_GFX10] = 143, [ISA_GFX11] = 145, [ISA_GFX12] = 152};
  const chip_design *design = gpu->chip->design;
  unsigned engines = 1;
  while (engines * UNITS_PER_ENGINE * design->dies < gpu->compute_units)
    engines *= 2;
  put_name(node, "Simulated ", gpu->chip->name);
  node->EngineId = engine_id(gpu);
  node->uCodeEngineVersions.uCodeSDMA = FIRMWARE;
  node->VendorId = PCI_VENDOR_AMD;
  node->DeviceId = machine.apu ? PCI_DEVICE_APU : PCI_DEVICE_CARD; // ROCr knows APUs by this
  node->LocationId = gpu->node << 8;
  node->UniqueID = strtoull(gpu->uuid + strlen("GPU-"), NULL, 16);
  node->NumFComputeCores = gpu->compute_units * design->simds;
  node->NumSIMDPerCU = design->simds;
  node->MaxWavesPerSIMD = design->waves / design->simds;
  node->WaveFrontSize = gpu->isa.has_wave32 ? 32 : 64;
  node->LDSSizeInKB = design->lds_kib;
  node->NumShaderBanks = engines * design->dies;
  node->NumArrays = 1;
  node->NumCUPerArray = UNITS_PER_ENGINE + 1;
  node->MaxSlotsScratchCU = SCRATCH_SLOTS_PER_UNIT;
  node->MaxEngineClockMhzFCompute = CLOCK_MHZ;
  node->NumCaches = 1;
  node->NumSdmaEngines = COPY_ENGINES;
  node->NumCpQueues = MAX_QUEUES;
  node->Capability.ui32.DoorbellType = AQL_DOORBELLS;
  node->Capability.ui32.SRAM_EDCSupport = gpu->sramecc;
  node->Capability.ui32.SVMAPISupported = true;
  newer_properties newer = {design->dies, gpu->node, families[gpu->isa.generation]};
  memcpy((char *)(node + 1) - sizeof newer, &newer, sizeof newer);
}

HSAKMT_STATUS hsaKmtGetNodeProperties(HSAuint32 number, HsaNodeProperties *node) {
  REQUIRE(number < machine.agent_count, INVALID_NODE_UNIT);
  HsaMemoryProperties banks[MAX_BANKS];
  HsaIoLinkProperties links[MAX_GPUS];
  *node = (HsaNodeProperties){.NumMemoryBanks = list_banks(&machine.agents[number], banks),
                              .NumIOLinks = list_links(number, links)};
  if (number) {
    describe_gpu(gpu_at(number), node);
  } else {
    put_name(node, "", "CPU");
    node->NumCPUCores = (uint32_t)sysconf(_SC_NPROCESSORS_ONLN);
  }
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtGetNodeMemoryProperties(HSAuint32 node, HSAuint32 count,
                                            HsaMemoryProperties *result) {
  HsaMemoryProperties banks[MAX_BANKS];
  REQUIRE(node < machine.agent_count, INVALID_NODE_UNIT);
  REQUIRE(count <= list_banks(&machine.agents[node], banks), INVALID_PARAMETER);
  memcpy(result, banks, count * sizeof *banks);
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtGetNodeIoLinkProperties(HSAuint32 node, HSAuint32 count,
                                            HsaIoLinkProperties *result) {
  HsaIoLinkProperties links[MAX_GPUS];
  REQUIRE(node < machine.agent_count, INVALID_NODE_UNIT);
  REQUIRE(count <= list_links(node, links), INVALID_PARAMETER);
  memcpy(result, links, count * sizeof *links);
  return HSAKMT_STATUS_SUCCESS;
}

// HIP refuses a GPU with no L1 cache.
HSAKMT_STATUS hsaKmtGetNodeCacheProperties(HSAuint32 node, HSAuint32 processor, HSAuint32 count,
                                           HsaCacheProperties *caches) {
  (void)processor;
  REQUIRE(count <= (gpu_at(node) != NULL), INVALID_PARAMETER);
  if (count)
    *caches = (HsaCacheProperties){.CacheLevel = 1,
                                   .CacheSize = 16,
                                   .CacheLineSize = CACHE_LINE_BYTES,
                                   .CacheType.ui32 = {.Data = true, .HSACU = true}};
  return HSAKMT_STATUS_SUCCESS;
}

// No image has tiles, since no instruction for images runs. HIP asks all the same.
HSAKMT_STATUS hsaKmtGetTileConfig(HSAuint32 node, HsaGpuTileConfig *config) {
  REQUIRE(gpu_at(node), INVALID_NODE_UNIT);
  config->NumTileConfigs = config->NumMacroTileConfigs = 0;
  return HSAKMT_STATUS_SUCCESS;
}

// ROCr reads the system's clock itself as CLOCK_BOOTTIME.
HSAKMT_STATUS hsaKmtGetClockCounters(HSAuint32 node, HsaClockCounters *counters) {
  REQUIRE(node < machine.agent_count, INVALID_NODE_UNIT);
  struct timespec boot;
  clock_gettime(CLOCK_BOOTTIME, &boot);
  *counters = (HsaClockCounters){now_ticks(), now_ns(),
                                 (uint64_t)boot.tv_sec * SECOND + (uint64_t)boot.tv_nsec, SECOND};
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtGetAMDGPUDeviceHandle(HSAuint32 node, void **handle) {
  REQUIRE(gpu_at(node), INVALID_NODE_UNIT);
  *handle = &machine.agents[node];
  return HSAKMT_STATUS_SUCCESS;
}

int amdgpu_query_gpu_info(void *handle, uint32_t *info) {
  enum { COUNTER_KILOHERTZ = 18 }; // gpu_counter_freq, in words of struct amdgpu_gpu_info
  (void)handle;
  info[COUNTER_KILOHERTZ] = MILLISECOND / NANOSECONDS_PER_TICK;
  return 0;
}

// The machine has read HSA_XNACK too.
HSAKMT_STATUS hsaKmtSetXNACKMode(HSAint32 enable) {
  return !enable == !machine_has_xnack() ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_NOT_SUPPORTED;
}

HSAKMT_STATUS hsaKmtGetXNACKMode(HSAint32 *enable) {
  *enable = machine_has_xnack();
  return HSAKMT_STATUS_SUCCESS;
}
