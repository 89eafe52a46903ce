// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Device memory and pinned host memory. plugin.h describes the functions of the table.
#ifndef OMPWAVE_AMDGPU_MEMORY_H
#define OMPWAVE_AMDGPU_MEMORY_H

#include "objects.h"

enum status amdgpu_allocate(struct plugin_device *device, enum memory_kind kind, size_t size,
                            void **address);
enum status amdgpu_release(struct plugin_device *device, enum memory_kind kind, void *address);
void amdgpu_mark_in_use(void *address, size_t size, bool in_use);
enum status amdgpu_pin(struct plugin_device *device, void *address, size_t size, void **alias);
enum status amdgpu_unpin(struct plugin_device *device, void *address);
void *amdgpu_pinned_alias(struct plugin_device *device, const void *address, size_t size);
bool amdgpu_can_reach(struct plugin_device *device, struct plugin_device *target);
// From one of the host's pools, for every GPU.
enum status allocate_for_all(hsa_amd_memory_pool_t pool, size_t size, void **address);
// Lets the other GPUs use the allocation of `owner`'s that holds `address`.
enum status share_with_peers(const struct gpu *owner, const void *address);

#endif
