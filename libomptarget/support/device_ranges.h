// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The ranges of the address space that the runtime knows to be some device's memory. Any thread may
// call any function.
#ifndef OMPWAVE_DEVICE_RANGES_H
#define OMPWAVE_DEVICE_RANGES_H

#include <stdbool.h>
#include <stddef.h>

// The ranges serve only to word a message, so one that cannot be recorded is left out.
void device_range_add(const void *start, size_t size);
void device_range_remove(const void *start);

// Takes no lock for an address below or above them all, as the host's heap and stack usually are.
bool is_in_device_range(const void *address);

#endif
