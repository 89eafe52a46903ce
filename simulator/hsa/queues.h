// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The simulator's own HSA, as the GPUs see it.
#ifndef SIMULATOR_QUEUES_H
#define SIMULATOR_QUEUES_H

#include "gpu/front_end.h"

extern const front_end_table hsa_front_end;

#endif
