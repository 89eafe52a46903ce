// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lists, opens and closes AMD GPUs. plugin.h describes the functions of the table.
#ifndef OMPWAVE_AMDGPU_DEVICE_H
#define OMPWAVE_AMDGPU_DEVICE_H

#include "objects.h"

enum status amdgpu_discover(int *device_count);
const struct device_properties *amdgpu_properties(int index);
enum status amdgpu_open_device(int index, const struct device_options *options,
                               struct plugin_device **device);
void amdgpu_close_device(struct plugin_device *device);

#endif
