// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Code objects that are loaded on a device. plugin.h describes the functions of the table.
#ifndef OMPWAVE_AMDGPU_IMAGE_H
#define OMPWAVE_AMDGPU_IMAGE_H

#include "objects.h"

enum status amdgpu_load_image(struct plugin_device *device, struct image_bytes bytes,
                              struct plugin_image **image);
enum status amdgpu_run_constructors(struct plugin_image *image, struct plugin_queue *queue);
bool amdgpu_has_destructors(struct plugin_image *image);
enum status amdgpu_run_destructors(struct plugin_image *image, struct plugin_queue *queue);
void amdgpu_unload_image(struct plugin_image *image);
enum status amdgpu_find_global(struct plugin_image *image, const char *name, void **address,
                               size_t *size);
enum status amdgpu_find_kernel(struct plugin_image *image, const char *name,
                               struct plugin_kernel **kernel, struct kernel_resources *resources);

#endif
