// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Kernel launches and occupancy. plugin.h describes the functions of the table.
#ifndef OMPWAVE_CUDA_LAUNCH_H
#define OMPWAVE_CUDA_LAUNCH_H

#include "objects.h"

uint32_t cuda_resident_teams(struct plugin_kernel *kernel, uint32_t threads, uint32_t dynamic_lds);
enum status cuda_launch(struct plugin_queue *queue, const struct launch *launch,
                        struct work_times *times);

#endif
