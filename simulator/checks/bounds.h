// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds accesses that stay inside an allocation, but leave a global variable or a block of a heap.
#ifndef SIMULATOR_BOUNDS_H
#define SIMULATOR_BOUNDS_H

#include "checks/team.h"

// False if some lane's access is a mistake. It is made all the same.
bool bounds_allow(const isa_wave *wave, const isa_access *access);

#pragma GCC visibility push(default)
// For a client whose kernels divide a range into blocks, and keep a shadow of it as
// AddressSanitizer does: a byte for every 8, which is 0 if all can be used, 1 to 7 if that many
// can, 0xfd if they were freed, and any other negative value if they lie between blocks. All three
// are the GPU's addresses.
void simulator_watch_shadow(uint64_t start, uint64_t bytes, uint64_t shadow);
#pragma GCC visibility pop

#endif
