// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A carrier is the task that libomp sees in place of a target task, or of a chain of them. libomp
// orders it among its siblings and makes taskwait and barriers wait for it; one of the runtime's
// helper threads does its work.
//
// libomp has helper threads of its own for target tasks. But it ends them for good when any thread
// that has used OpenMP ends, and crashes at the next target task. A forked child waits for them at
// exit.
#ifndef OMPWAVE_CARRIER_H
#define OMPWAVE_CARRIER_H

#include "launch/task_chain.h"

// Runs once. If the task was cancelled, it only cleans up.
typedef void carried_work(void *argument, int32_t thread, bool is_cancelled);

void carrier_submit(const struct submission *submission, carried_work *work, void *argument);

// Call before libomp hears of any other task that has dependences.
void carriers_expect_sibling(int32_t thread, const void *parent);

// Waits until as many carriers have ended as have been submitted, less `running`, and runs this
// thread's other tasks meanwhile. False if that takes more than `seconds`.
bool carriers_wait(unsigned running, int seconds);

// At the end of the runtime, and so before libomp's.
void carriers_end(void);

// Whether libomp has started its own helper threads, as far as the runtime can tell.
void note_libomp_helpers(void);
bool libomp_has_helpers(void);

#endif
