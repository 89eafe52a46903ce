// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What fresh memory and registers hold. Read as any integer or floating type, junk is huge and of
// either sign, so that it spoils a sum, a minimum or a maximum; as a pointer it faults.
#ifndef SIMULATOR_JUNK_H
#define SIMULATOR_JUNK_H

#include "support/basics.h"

void junk_fill(void *memory, size_t bytes);
// Replaces whole mapped pages by junk that costs no memory until it is written. Each tile is one of
// the 65,000 or so mappings that a process may have; fewer tiles need a larger file of junk.
bool junk_map(void *pages, size_t bytes, size_t max_tiles);
// Whether a pointer was likely read from junk, and perhaps indexed.
bool junk_resembles(uint64_t address);

#endif
