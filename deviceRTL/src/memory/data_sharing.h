// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The team's part of data sharing and of the allocators.
#ifndef OMPWAVE_DATA_SHARING_H
#define OMPWAVE_DATA_SHARING_H

#include "target_impl.h"

// Every thread calls it when a kernel starts, before the team's first barrier.
DEVICE void __ompwave_reset_team_memory(void);

// In a kernel that OpenMPOpt made SPMD, every thread tells when it begins and ends to wait for code
// that is left to thread 0.
DEVICE void __ompwave_note_guard(bool is_guarded);

// The LDS of the team and low-latency allocators. Null if it has no such room.
DEVICE void *__ompwave_allocate_lds(size_t alignment, size_t size);
DEVICE void __ompwave_free_lds(void *pointer, size_t size);

// As __kmpc_alloc_shared and __kmpc_free_shared, whose calls OpenMPOpt may move to the stack.
DEVICE void *__ompwave_share(size_t size);
DEVICE void __ompwave_unshare(char *variable, size_t size);

#endif
