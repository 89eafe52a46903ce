// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The globals of an image that the host writes or maps: its environment, its `declare target`
// variables and its table of indirectly called functions.
#ifndef OMPWAVE_IMAGE_GLOBALS_H
#define OMPWAVE_IMAGE_GLOBALS_H

#include "device/queue.h"
#include "images/image.h"

// Before the image is loaded.
enum status globals_patch(struct image *image);
// After it is loaded, and before its constructors run.
enum status globals_connect(struct image *image, struct queue *queue);
// Also after a globals_connect that failed.
void globals_disconnect(struct image *image);

// The device's address of the `indirect` function at this host address, or 0.
uint64_t globals_find_function(const struct image *image, const void *address);
uint64_t globals_find_function_anywhere(struct device *device, const void *address);

#endif
