// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Gives a workgroup its memory, and its waves their first registers.
#ifndef SIMULATOR_WORKGROUP_START_H
#define SIMULATOR_WORKGROUP_START_H

#include "gpu/workgroup.h"

// Null when the host's memory is short.
workgroup *workgroup_create(dispatch *launch, uint64_t number, unsigned unit);
void workgroup_destroy(workgroup *group);

#endif
