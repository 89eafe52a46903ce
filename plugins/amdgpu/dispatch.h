// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Kernel launches and their limits. plugin.h describes the functions of the table.
#ifndef OMPWAVE_AMDGPU_DISPATCH_H
#define OMPWAVE_AMDGPU_DISPATCH_H

#include "objects.h"

enum status check_stack_size(const struct plugin_device *device);
uint32_t amdgpu_resident_teams(struct plugin_kernel *kernel, uint32_t threads,
                               uint32_t dynamic_lds);
enum status amdgpu_launch(struct plugin_queue *queue, const struct launch *launch,
                          struct work_times *times);

#endif
