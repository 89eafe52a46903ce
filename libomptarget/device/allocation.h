// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Blocks of a device's memory, and of the host memory that is pinned for it.
#ifndef OMPWAVE_ALLOCATION_H
#define OMPWAVE_ALLOCATION_H

#include "device/device.h"

// A block of one of the device's pools. If there is none, the other pools first give memory back.
enum status device_allocate(struct device *device, enum memory_kind kind, size_t size,
                            void **address);
// For a live block that no queued work uses.
void device_release(struct device *device, enum memory_kind kind, void *address);

#endif
