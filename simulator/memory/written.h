// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// For the check of uninitialised values: which dwords of device memory hold something. Memory that
// the host can write directly is not followed, and always counts as written.
#ifndef SIMULATOR_WRITTEN_H
#define SIMULATOR_WRITTEN_H

#include "support/basics.h"

typedef enum {
  NEVER_WRITTEN,
  WRITTEN,
  HOLDS_COPY_OF_UNWRITTEN,
} dword_state;

// The state of the dword at an address, in an array. Null if it is not followed.
uint8_t *written_state(uint64_t address);

// Each does nothing where memory is not followed.
void written_mark(uint64_t address, uint64_t bytes);
void written_forget(uint64_t address, uint64_t bytes);
void written_copy(uint64_t to, uint64_t from, uint64_t bytes);

#endif
