// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// AQL queues and the packet processor.
#ifndef SIMULATOR_QUEUE_H
#define SIMULATOR_QUEUE_H

#include "gpu/callbacks.h"
#include "gpu/dispatch.h"

// Where flat addresses reach LDS and scratch: the high halves.
enum { LDS_APERTURE = 0x10000, SCRATCH_APERTURE = 0x20000 };

typedef union {
  uint16_t header;
  hsa_kernel_dispatch_packet_t dispatch;
  hsa_barrier_and_packet_t barrier;
} packet;

typedef struct queue {
  amd_queue_t *shared;
  packet *ring;
  uint32_t size;
  const agent *gpu;
  signal_object *doorbell;
  queue_error_callback callback;
  void *callback_data;
  atomic_bool halted; // for good: its waves end, and no packet completes

  // Guarded by the scheduler's lock. Read index <= launched <= inspected.
  uint64_t launched, inspected;
  bool *finished; // by slot, until the read index passes
  unsigned dispatches_in_flight;
  LIST_ENTRY(queue) link;
} queue;

// Null when memory is short.
queue *queue_create(const agent *gpu, uint32_t size, hsa_queue_type32_t type);
void queue_destroy(queue *queue);

// True for the first caller only, who then reports the cause and raises it.
static inline bool queue_halt(queue *queue) { return !atomic_exchange(&queue->halted, true); }
void queue_raise(const queue *queue, hsa_status_t status);

// The rest need the scheduler's lock.

// Completes or launches the packet at the head, if it is due. A launch is left in `launched`.
bool queue_advance(queue *queue, dispatch **launched);
// Whether the doorbell has rung for a packet whose header is yet to come. Nothing will announce it.
bool queue_awaits_header(const queue *queue);
// Ends a dispatch that has no workgroup left, and frees it.
void queue_finish_dispatch(dispatch *launch);

#endif
