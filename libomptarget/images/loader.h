// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps a device's images in step with the registered libraries.
#ifndef OMPWAVE_LOADER_H
#define OMPWAVE_LOADER_H

#include "images/image.h"

// Starts the device and loads the libraries that were registered since the last call. Fails if the
// device does not start, or refuses every library.
enum status images_catch_up(struct device *device);

// Waits for the library's running regions, and unloads it.
void images_drop(struct device *device, const struct library *library);

// At exit: runs the destructors of the library's image, or for null of all, unless a region is
// using it.
void images_finish(struct device *device, const struct library *library);

#endif
