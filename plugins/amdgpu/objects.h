// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the AMD plugin keeps behind the handles of plugin.h.
#ifndef OMPWAVE_AMDGPU_OBJECTS_H
#define OMPWAVE_AMDGPU_OBJECTS_H

#include "agents.h"
#include "code_object.h"
#include "hardware_queue.h"

struct plugin_device {
  const struct gpu *gpu;
  struct device_options options;
  struct hardware_queues hardware;
  _Atomic bool keeps_scratch_on_one_queue; // set as images are loaded
};

struct plugin_kernel {
  const struct kernel_metadata *metadata;
  const struct plugin_device *device;
  uint64_t descriptor; // its address on the device
};

#endif
