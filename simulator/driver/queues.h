// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The kernel driver and the packet processor's firmware, as the GPUs see them.
#ifndef SIMULATOR_DRIVER_QUEUES_H
#define SIMULATOR_DRIVER_QUEUES_H

#include "gpu/front_end.h"
#include "gpu/queue.h"

extern const front_end_table driver_front_end;

#endif
