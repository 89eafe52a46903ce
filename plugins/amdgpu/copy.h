// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Copies and fills. plugin.h describes the functions of the table.
#ifndef OMPWAVE_AMDGPU_COPY_H
#define OMPWAVE_AMDGPU_COPY_H

#include "objects.h"

enum status amdgpu_copy_to_device(struct plugin_queue *queue, void *to, const void *from,
                                  size_t size, struct work_times *times);
enum status amdgpu_copy_to_host(struct plugin_queue *queue, void *to, const void *from, size_t size,
                                struct work_times *times);
enum status amdgpu_copy_between(struct plugin_queue *queue, struct plugin_device *target, void *to,
                                const void *from, size_t size, struct work_times *times);
enum status amdgpu_fill(struct plugin_queue *queue, void *to, uint8_t value, size_t size);

#endif
