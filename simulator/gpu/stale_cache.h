// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Caches that are as stale as AMDGPUUsage's memory model lets them be. This mode has one worker,
// and only that thread calls these.
#ifndef SIMULATOR_STALE_CACHE_H
#define SIMULATOR_STALE_CACHE_H

#include "machine/machine.h"

// To be called before the lanes of each access.
void stale_cache_begin_access(const agent *gpu, unsigned unit, const isa_wave *wave);
// Performs one lane of an access. Only device memory stays dirty in L2. Gives whether the lane
// changed the bytes that it wrote.
bool stale_cache_access(const agent *gpu, unsigned unit, const isa_access *access, unsigned lane,
                        uint8_t *storage, bool device_memory);
void stale_cache_operate(const agent *gpu, unsigned unit, isa_cache_operation operation,
                         unsigned cache_bits);

// A packet's fences.
void stale_cache_acquire(const agent *gpu, hsa_fence_scope_t scope);
void stale_cache_release(const agent *gpu, hsa_fence_scope_t scope);

// Stores arrive in the end with no fence: a few after each slice, and all once nothing else can
// happen. The second gives whether there were any.
void stale_cache_end_slice(const agent *gpu, unsigned unit);
bool stale_cache_drain(void);

#endif
