// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds a barrier that only some of a wave's lanes reach. The hardware counts waves, so the others
// neither wait there nor are waited for.
#ifndef SIMULATOR_BARRIERS_H
#define SIMULATOR_BARRIERS_H

#include "checks/team.h"

void barriers_reach(const isa_wave *wave);
// For an access to LDS or global memory.
void barriers_note_access(const isa_wave *wave, const isa_access *access);

#endif
