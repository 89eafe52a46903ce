// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Decides whether work for a device number runs on that device or on the host, and tells the user
// when it falls back.
#ifndef OMPWAVE_SELECTION_H
#define OMPWAVE_SELECTION_H

#include "device/device.h"

// omp_initial_device and omp_invalid_device
enum { INITIAL_DEVICE = -1, INVALID_DEVICE = -2 };

// The started device, with every registered library loaded, or null for the host. `number` may be
// DEFAULT_DEVICE. Ends the program if there is no such device, or if it is of no use and offloading
// is mandatory.
struct device *device_for_construct(int64_t number, const char *location);

// The same for an API routine, where -1 is the host, and a bad number is a failure unless
// offloading is mandatory.
enum status device_for_routine(int number, struct device **device);

// For work that was meant for a device and cannot run there, for the reason in this thread's
// failure message. Ends the program if offloading is mandatory, and otherwise reports the reason
// the first time that it is given.
void fall_back_to_host(const char *location);

#endif
