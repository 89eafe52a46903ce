// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Tells a workgroup that spins from one that works for a long time.
#ifndef SIMULATOR_SPIN_H
#define SIMULATOR_SPIN_H

#include "gpu/workgroup.h"

// Whether the workgroup is proven to run in a circle: it comes back to the same registers, LDS and
// scratch, having changed no global memory and read no clock. Finding out runs its waves, so this
// is tried ever more seldom.
bool spin_is_stuck(workgroup *group);

#endif
