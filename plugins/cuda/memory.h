// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Memory, copies and fills. plugin.h describes the functions of the table.
#ifndef OMPWAVE_CUDA_MEMORY_H
#define OMPWAVE_CUDA_MEMORY_H

#include "objects.h"

enum status cuda_allocate(struct plugin_device *device, enum memory_kind kind, size_t size,
                          void **address);
enum status cuda_release(struct plugin_device *device, enum memory_kind kind, void *address);
enum status cuda_pin(struct plugin_device *device, void *address, size_t size, void **alias);
enum status cuda_unpin(struct plugin_device *device, void *address);
void *cuda_pinned_alias(struct plugin_device *device, const void *address, size_t size);
enum status cuda_copy(struct plugin_queue *queue, void *to, const void *from, size_t size,
                      struct work_times *times);
enum status cuda_copy_between(struct plugin_queue *queue, struct plugin_device *target, void *to,
                              const void *from, size_t size, struct work_times *times);
bool cuda_can_reach(struct plugin_device *device, struct plugin_device *target);
enum status cuda_fill(struct plugin_queue *queue, void *to, uint8_t value, size_t size);

#endif
