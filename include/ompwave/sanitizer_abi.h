// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What AddressSanitizer's parts share: the passes call a check before each access, the device
// library looks the address up, and the host says where the red zones are and names the object.
#ifndef OMPWAVE_SANITIZER_ABI_H
#define OMPWAVE_SANITIZER_ABI_H

#include <stdint.h>

// The guard table covers all memory but the heap. An address selects an entry of the root, one of a
// directory, and a cell of a leaf. What the table does not reach is usable.
enum {
  GUARD_CELL_SIZE = 256,
  GUARD_LEAF_SHIFT = 24,
  GUARD_DIRECTORY_SHIFT = 36,
  GUARD_ADDRESS_BITS = 48,
  GUARD_ENTRIES = 1 << (GUARD_DIRECTORY_SHIFT - GUARD_LEAF_SHIFT), // of the root too
  GUARD_LEAF_CELLS = (1 << GUARD_LEAF_SHIFT) / GUARD_CELL_SIZE,
};

// An entry is an address with this bit. Kernels run while the host writes one, so its byte is last.
enum { GUARD_ENTRY_PRESENT = 1 };

// How many bytes at each end are not usable. No two objects share a cell.
struct guard_cell {
  uint8_t before, after;
};

// The red zone on each side of an object that the host or the passes lay out. Wherever it starts,
// it holds a whole cell.
static inline uint64_t red_zone_for(uint64_t size) {
  const uint64_t most = 1 << 20;
  uint64_t zone = 2 * (uint64_t)GUARD_CELL_SIZE;
  while (zone < most && zone < size / 8)
    zone *= 2;
  return zone;
}

// Of the device library's checks.
#define CHECK_PREFIX "__ompwave_sanitize_"

// A module flag of code that has the checks, by which the link step knows it too.
#define SANITIZED_MARK "ompwave-sanitized"

// An array that only an image with such code has. Its last element is all zeros.
#define GUARDED_GLOBALS_SYMBOL "__ompwave_guarded_globals"
struct guarded_global {
  uint64_t symbol;   // the address that bears its name: a red zone, the variable, a red zone
  uint64_t red_zone; // the size of each
  uint64_t size;
  char name[104];
};
_Static_assert(sizeof(struct guarded_global) == 128, "shared by the passes and the host");

enum access_kind { ACCESS_READ, ACCESS_WRITE, ACCESS_FREE };

struct bad_access {
  uint64_t address, size;
  uint64_t bad_byte; // the first
  uint32_t kind;
  uint32_t is_in_heap; // then the rest is of the nearest block, whose size is 0 if there is none
  uint64_t block, block_size;
  uint32_t is_freed; // and its size is then rounded up to granules
};

#endif
