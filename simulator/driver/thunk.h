// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The interface of libhsakmt, the library between ROCr and the kernel, as ROCr 6.1 calls it. The
// functions that it has beyond Debian's 5.2.3 are declared here.
#ifndef SIMULATOR_THUNK_H
#define SIMULATOR_THUNK_H

#include "machine/machine.h"

#pragma GCC visibility push(default)
#include <hsakmt.h>

// NOLINTBEGIN(readability-redundant-declaration): as far as the headers are newer
HSAKMT_STATUS hsaKmtAvailableMemory(HSAuint32 node, HSAuint64 *bytes);
HSAKMT_STATUS hsaKmtGetAMDGPUDeviceHandle(HSAuint32 node, void **handle);
HSAKMT_STATUS hsaKmtGetRuntimeCapabilities(HSAuint32 *capabilities);
HSAKMT_STATUS hsaKmtWaitOnEvent_Ext(HsaEvent *event, HSAuint32 milliseconds, uint64_t *age);
HSAKMT_STATUS hsaKmtWaitOnMultipleEvents_Ext(HsaEvent *events[], HSAuint32 count, bool wait_for_all,
                                             HSAuint32 milliseconds, uint64_t *ages);
// NOLINTEND(readability-redundant-declaration)

// ROCr takes the frequency of a GPU's clock from libdrm, which comes with the real libhsakmt.
int amdgpu_query_gpu_info(void *handle, uint32_t *info);
#pragma GCC visibility pop

#define REQUIRE(condition, error)                                                                  \
  do {                                                                                             \
    if (!(condition))                                                                              \
      return HSAKMT_STATUS_##error;                                                                \
  } while (0)

// Null unless the node is a GPU.
static inline const agent *gpu_at(uint32_t node) {
  return node && node < machine.agent_count ? &machine.agents[node] : NULL;
}

#endif
