// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The code that ROCr has loaded. The driver sees only memory, and learns the rest as a debugger
// does.
#ifndef SIMULATOR_CODE_H
#define SIMULATOR_CODE_H

#include "driver/thunk.h"

// Adopts the allocation that holds the address, if it is executable.
void code_find(const agent *gpu, uint64_t address);
// To be called before an allocation is freed.
void code_forget(uint64_t start);

#endif
