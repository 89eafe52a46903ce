// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The kernel's events, on which ROCr's threads sleep until a GPU interrupts.
#ifndef SIMULATOR_EVENTS_H
#define SIMULATOR_EVENTS_H

#include "driver/thunk.h"

// False when memory is short.
bool events_open(void);
// An id that is not in use is ignored.
void events_signal(uint32_t id);
// Signals the events whose mailboxes have been written.
void events_read_mailboxes(void);
// Aborts the process if no event takes it, where the kernel would send SIGSEGV.
void events_raise_memory_fault(const agent *gpu, uint64_t page, uint32_t reasons);

#endif
