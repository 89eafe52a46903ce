// Decides whether work for a device number runs on that device or on the host, and tells the user
// when it falls back.
#ifndef OMPWAVE_SELECTION_H
#define OMPWAVE_SELECTION_H

#include "device.h"

// The started device, with every registered library loaded, or null for the host. `number` may be
// DEFAULT_DEVICE. Ends the program if there is no such device, or if it is of no use and offloading
// is mandatory.
struct device *device_for_construct(int64_t number, const char *location);

// The same for an API routine, where -1 is the host, and a bad number is a failure unless
// offloading is mandatory.
enum status device_for_routine(int number, struct device **device);

// For work that was meant for a device and cannot run there, for the reason in this thread's
// failure message. Ends the program if offloading is mandatory, and otherwise reports the reason
// unless it was the last one reported.
void fall_back_to_host(const char *location);

#endif
