// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What loading does for an image that was compiled with -fgpu-sanitize. Any other is left alone.
#ifndef OMPWAVE_SANITIZED_IMAGE_H
#define OMPWAVE_SANITIZED_IMAGE_H

#include "device/queue.h"
#include "images/image.h"

// Before the image gets its services.
enum status sanitized_image_prepare(struct image *image);

// Between loading and unloading, its variables have their red zones.
enum status sanitized_image_connect(struct image *image, struct queue *queue);
void sanitized_image_disconnect(struct image *image);

// Narrows what the plugin has found by a variable's name to the variable itself.
void skip_red_zones(const struct image *image, void **address, size_t *size);

#endif
