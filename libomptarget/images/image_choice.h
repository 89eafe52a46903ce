// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Picks the image of a library that suits a device best, and says why if there is none.
#ifndef OMPWAVE_IMAGE_CHOICE_H
#define OMPWAVE_IMAGE_CHOICE_H

#include "device/device.h"
#include "images/registry.h"

// The bytes are the library's own. A failure says what the library was built for, what the device
// is, and what to do.
enum status choose_image(const struct library *library, const struct device *device,
                         struct image_bytes *bytes);

// Tells the plugins of the images that are registered so far, unless others are likely to follow.
void announce_images(void);

// The first of the devices that can run the most of the registered libraries.
int fittest_device(void);

// Fails with what the program was built for, why there is no device, and what to do.
enum status fail_without_devices(void);

// The file that the library was loaded from.
const char *library_name(const struct library *library);

#endif
