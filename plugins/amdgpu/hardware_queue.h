// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A device's few AQL queues, which the plugin's many queues borrow while they have work.
#ifndef OMPWAVE_HARDWARE_QUEUE_H
#define OMPWAVE_HARDWARE_QUEUE_H

#include "agents.h"

#include <pthread.h>

// A GPU runs only about two dozen at once, for all processes, and time-slices beyond that.
enum { MAX_HARDWARE_QUEUES = 4 };

struct hardware_queue {
  hsa_queue_t *aql;
  pthread_mutex_t lock; // keeps the doorbell's values rising
  _Atomic int borrowers;
};

typedef void queue_error_handler(hsa_status_t status, hsa_queue_t *queue, void *context);

struct hardware_queues {
  const struct gpu *gpu;
  queue_error_handler *on_error;
  void *context;
  pthread_mutex_t lock; // guards `count`, and the choice of a queue
  int count;
  struct hardware_queue queues[MAX_HARDWARE_QUEUES];
};

union packet {
  hsa_kernel_dispatch_packet_t dispatch;
  hsa_barrier_and_packet_t barrier;
  uint32_t first_word; // the header and the 16 bits after it
};

enum status hardware_queues_open(struct hardware_queues *set, const struct gpu *gpu,
                                 queue_error_handler *on_error, void *context);
void hardware_queues_close(struct hardware_queues *set);

// A queue that nobody else is using if there can be one, else the least used.
struct hardware_queue *borrow_hardware_queue(struct hardware_queues *set);
void return_hardware_queue(struct hardware_queue *queue);

// Waits only if the queue is full. Gives the write index after the last packet.
uint64_t submit_packets(struct hardware_queue *queue, const union packet *packets, size_t count);

#endif
