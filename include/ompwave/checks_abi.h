// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How the host switches on the device library's checks of addresses.
#ifndef OMPWAVE_CHECKS_ABI_H
#define OMPWAVE_CHECKS_ABI_H

#include <stdint.h>

// A checked heap has a shadow in AddressSanitizer's encoding: a byte for each granule of its pages.
// 0 means that all of the granule is usable, and 1 to 7 that so many bytes are.
enum { SHADOW_GRANULE = 8, SHADOW_RED_ZONE = 0xfa, SHADOW_FREED = 0xfd };

// The bytes that a word of the shadow describes.
enum { HEAP_UNIT = sizeof(uint32_t) * SHADOW_GRANULE };

// With its red zones, a block takes at most this many times its ordinary room.
enum { CHECKED_BLOCK_GROWTH = 4 };

// The freed blocks that may not be used again yet. It starts as zeros.
struct quarantine {
  uint64_t weight; // roughly their bytes; 0 only if there are none
  uint32_t turn;   // of the parts, to be drained
  struct quarantine_part {
    uint64_t rows_in_use;
    uint64_t rows[64]; // a bit for each unit at which such a block starts
  } parts[];
};
enum { QUARANTINE_PART_UNITS = 64 * 64 };
#define QUARANTINE_PARTS(heap_size) ((heap_size) / HEAP_UNIT / QUARANTINE_PART_UNITS + 1)

// The image sets the version, which changes with any layout here. The rest is null for no checks.
enum { CHECKS_VERSION = 1 };
#define CHECKS_SYMBOL "__ompwave_checks"
struct checks_descriptor {
  uint32_t version;
  uint32_t *heap_shadow; // starts as SHADOW_RED_ZONE
  struct quarantine *quarantine;
  const uint64_t *guard_table; // the root: see sanitizer_abi.h
};
_Static_assert(sizeof(struct checks_descriptor) == 32, "shared by host and device");

#endif
