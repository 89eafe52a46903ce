// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One thread waiting for another of its team.
#ifndef OMPWAVE_WAITING_H
#define OMPWAVE_WAITING_H

#include "target_impl.h"

// The body of every loop in which a thread waits so. A kernel that reaches it runs one thread on
// each wave, where lanes cannot wait for each other.
DEVICE void __ompwave_wait_for_thread(void);

#endif
