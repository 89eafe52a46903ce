// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// AddressSanitizer's reports.
#ifndef OMPWAVE_BAD_ACCESS_H
#define OMPWAVE_BAD_ACCESS_H

#include "device/device.h"
#include "ompwave/services_abi.h"

// For a STOP_BAD_ACCESS, as the start of a fault's report.
void report_bad_access(const struct device *device, const struct stop_record *stop);

// Ends the program if `routine` is to free what waits in the device's quarantine.
void refuse_double_free(const struct device *device, const void *address, const char *routine);

#endif
