// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Memory that the threads of a team ask for together, and share.
#ifndef OMPWAVE_TEAM_BUFFER_H
#define OMPWAVE_TEAM_BUFFER_H

#include "target_impl.h"

// Each is a barrier among `slots`.
DEVICE void *__ompwave_allocate_for_team(uint32_t slots, size_t size);
DEVICE void __ompwave_free_for_team(uint32_t slots, void *buffer, size_t size);

#endif
