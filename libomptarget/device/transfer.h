// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Copies between a device and host memory of any kind and size, in order with the other work on one
// queue. Memory that is not pinned goes through pinned buffers, piece by piece.
#ifndef OMPWAVE_TRANSFER_H
#define OMPWAVE_TRANSFER_H

#include "device/pool.h"

// Belongs to one queue, and like it is used by one thread at a time.
struct transfer;

// `pinned` is the device's pool of MEMORY_PINNED. Takes no buffer yet.
enum status transfer_create(const struct plugin *plugin, struct plugin_device *device,
                            struct plugin_queue *queue, struct pool *pinned,
                            struct transfer **transfer);

// Either copy is complete once the queue has been waited for; until then the caller leaves the host
// memory alone. With pinned memory they only queue the copy. Otherwise transfer_to_device reads
// `from` at once and waits only if it runs out of buffers, and transfer_to_host waits for the work
// before it and for the copy. `times` may be null.
enum status transfer_to_device(struct transfer *transfer, void *to, const void *from, size_t size,
                               struct work_times *times);
enum status transfer_to_host(struct transfer *transfer, void *to, const void *from, size_t size,
                             struct work_times *times);

// Call after each wait for the queue: returns the buffers, if there are any, to the pool.
void transfer_queue_idle(struct transfer *transfer);

#endif
