// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The address space from which HSA memory comes. The host can use the visible zone. The hidden zone
// holds the addresses of device memory: the host faults there, and the bytes are kept elsewhere.
//
// Storage stays mapped after it is released, so a kernel that races with a free cannot crash the
// simulator.
#ifndef SIMULATOR_ZONES_H
#define SIMULATOR_ZONES_H

#include "support/basics.h"

typedef enum { ZONE_HIDDEN, ZONE_VISIBLE, ZONE_NONE } zone;

#define ZONE_BYTES (UINT64_C(128) << 30)

// False, after a message, if the address space cannot be had.
bool zones_reserve(void);

uint64_t zone_start(zone which);
zone zone_of(uint64_t address);
// Where the byte at an address of either zone is kept.
uint8_t *zone_storage(uint64_t address);

// Gives whole pages their junk, and takes them back. Released pages hold zeros.
bool zone_commit(uint64_t address, uint64_t bytes);
void zone_release(uint64_t address, uint64_t bytes);

// Copies code to its own address, from where waves fetch it.
bool zone_expose_code(uint64_t address, uint64_t bytes);
void zone_hide_code(uint64_t address, uint64_t bytes);

// Whether the process may read, or write, the page of a host address.
bool host_page_allows(uint64_t address, bool write);

#endif
