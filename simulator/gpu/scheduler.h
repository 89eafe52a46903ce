// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The worker threads. They process packets, make copies and run workgroups, for every GPU.
#ifndef SIMULATOR_SCHEDULER_H
#define SIMULATOR_SCHEDULER_H

#include "gpu/copy.h"
#include "gpu/queue.h"

// False if the GPU has all the queues that it can have.
bool scheduler_add_queue(queue *added);
// Null if there is no such queue.
queue *scheduler_find_queue(const hsa_queue_t *handle);
// Both halt the queue and wait until its waves are gone.
void scheduler_stop_queue(queue *stopped);
void scheduler_remove_queue(queue *removed);
void scheduler_stop_all_queues(void);

void scheduler_add_engine(copy_engine *added);
// Waits until it is not busy.
void scheduler_remove_engine(copy_engine *removed);
// Has a worker look for work now.
void scheduler_wake(void);

#endif
