// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Follows undefined values through a wave's registers, for its watcher.
#ifndef SIMULATOR_ISA_TAINT_H
#define SIMULATOR_ISA_TAINT_H

#include "transfer.h"

// Before an instruction of a wave that has a taint.
void isa_taint_step(isa_wave *wave, const instruction *next);
// Shows an access to the watcher, and moves the taint with its data.
void isa_watch_access(isa_wave *wave, isa_space space, const isa_access *access);

#endif
