// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The other functions that ROCr 6.1 imports. Each says so and fails, whatever its arguments, so
// this file does without their declarations.
#include "support/basics.h"

#include <errno.h>

enum { THUNK_NOT_SUPPORTED = 11 };

#define UNSUPPORTED(name, status)                                                                  \
  __attribute__((visibility("default"))) int name(void) {                                          \
    say("the simulated kernel driver has no " #name);                                              \
    return status;                                                                                 \
  }
#define THUNK(name) UNSUPPORTED(hsaKmt##name, THUNK_NOT_SUPPORTED)
#define DRM(name) UNSUPPORTED(amdgpu_##name, -ENOSYS)

// Sharing memory with other processes and with graphics, and virtual memory
THUNK(ExportDMABufHandle)
THUNK(RegisterGraphicsHandleToNodes)
THUNK(RegisterSharedHandle)
THUNK(ShareMemory)
DRM(bo_cpu_map)
DRM(bo_export)
DRM(bo_free)
DRM(bo_import)
DRM(bo_va_op)

// Profilers
THUNK(OpenSMI)
THUNK(SPMAcquire)
THUNK(SPMRelease)
THUNK(SPMSetDestBuffer)

THUNK(AllocQueueGWS)
THUNK(ReplaceAsanHeaderPage)
THUNK(SVMGetAttr)
THUNK(SetQueueCUMask)
