// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Where workgroups reside. A unit is a compute unit, or on RDNA a pair of them (a WGP); its waves,
// registers and LDS bound how many workgroups are in progress at once.
#ifndef SIMULATOR_UNITS_H
#define SIMULATOR_UNITS_H

#include "gpu/dispatch.h"

// Refuses a launch whose workgroups are too large for an empty unit.
bool units_can_ever_hold(const dispatch *launch, refusal *refusal);

// Both need the scheduler's lock. Units are taken in turn. False if none has room.
bool units_claim(const dispatch *launch, unsigned *unit);
void units_release(const dispatch *launch, unsigned unit);

static inline unsigned die_of_unit(const agent *gpu, unsigned unit) {
  return unit % gpu->chip->design->dies;
}

#endif
