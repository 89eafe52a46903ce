// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds accesses that stay inside an allocation, but leave a global variable or a block of a heap.
#ifndef SIMULATOR_BOUNDS_H
#define SIMULATOR_BOUNDS_H

#include "checks/team.h"

// False if some lane's access is a mistake. It is made all the same.
bool bounds_allow(const isa_wave *wave, const isa_access *access);

#endif
