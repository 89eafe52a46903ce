// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The marker behind the choice between a thread on each lane and one on each wave.
#include "core/threads.h"

DEVICE uint32_t __ompwave_waiting_marker;
