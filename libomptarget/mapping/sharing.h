// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Whether mapping on a device leaves data where the host has it.
#ifndef OMPWAVE_SHARING_H
#define OMPWAVE_SHARING_H

#include "device/device.h"
#include "images/registry.h"
#include "support/settings.h"

static inline bool shares_host_memory(const struct device *device) {
  return device->properties->reaches_host_memory &&
         (device->properties->is_apu || settings()->apu_maps || unified_memory_is_required());
}

#endif
