// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// AQL queues and the packet processor.
#ifndef SIMULATOR_QUEUE_H
#define SIMULATOR_QUEUE_H

#include "gpu/dispatch.h"

#include <stdatomic.h>

// Where flat addresses reach LDS and scratch: the high halves.
enum { LDS_APERTURE = 0x10000, SCRATCH_APERTURE = 0x20000 };

typedef union {
  uint16_t header;
  hsa_kernel_dispatch_packet_t dispatch;
  hsa_barrier_and_packet_t barrier;
  hsa_amd_barrier_value_packet_t barrier_value;
  struct {
    hsa_amd_vendor_packet_header_t header;
    uint32_t command, buffer_low, buffer_high, buffer_size; // PM4's INDIRECT_BUFFER
  } vendor;
} packet;

typedef struct queue {
  amd_queue_t *shared;
  packet *ring;
  uint32_t size;
  const agent *gpu;
  atomic_bool halted; // for good: its waves end, and no packet completes

  // Guarded by the scheduler's lock. Read index <= launched <= inspected.
  uint64_t launched, inspected;
  bool *finished; // by slot, until the read index passes
  unsigned dispatches_in_flight;
  unsigned scratch_requests; // made of the runtime since the last launch
  LIST_ENTRY(queue) link;
} queue;

// The ring and `shared` stay the caller's.
void queue_init(queue *queue, const agent *gpu, amd_queue_t *shared);
void queue_release(queue *queue);

// True for the first caller only, who then reports the cause and raises it.
static inline bool queue_halt(queue *queue) { return !atomic_exchange(&queue->halted, true); }

// The rest need the scheduler's lock.

// Completes or launches the packet at the head, if it is due. A launch is left in `launched`.
bool queue_advance(queue *queue, dispatch **launched);
// Whether the doorbell has rung for a packet whose header is yet to come. Nothing will announce it.
bool queue_awaits_header(queue *queue);
// Ends a dispatch that has no workgroup left, and frees it.
void queue_finish_dispatch(dispatch *launch);

#endif
