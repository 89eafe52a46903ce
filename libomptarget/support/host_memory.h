// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Questions about addresses that the program has handed over, none of which can crash.
#ifndef OMPWAVE_HOST_MEMORY_H
#define OMPWAVE_HOST_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// False if the host cannot read all of it. The memory may have been freed, or be being written.
bool read_host_memory(void *to, const void *from, size_t size);

// Whether this is a device's memory that the host cannot read. It is cheap where the answer is no.
bool is_device_only(const void *address);

// Whether a word of data looks like a pointer: drivers reserve their devices' addresses in the
// process too. Small values are taken for numbers.
bool is_address(uint64_t word);

#endif
