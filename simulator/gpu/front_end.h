// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the GPUs need of the layer that faces the program: the simulator's own HSA, or the kernel
// driver under AMD's.
#ifndef SIMULATOR_FRONT_END_H
#define SIMULATOR_FRONT_END_H

#include "machine/machine.h"

struct queue;

typedef struct {
  // Doorbells and signals are plain memory, so the GPUs must look at them from time to time.
  bool needs_polling;

  // Null unless the handle is that of a live signal.
  amd_signal_t *(*find_signal)(const agent *gpu, hsa_signal_t handle);
  // Loads the value of a signal for which a packet may have to wait.
  hsa_signal_value_t (*watch_signal)(amd_signal_t *signal);
  void (*complete_signal)(amd_signal_t *signal);
  // A kernel's interrupt, which does not say which signal changed.
  void (*interrupt)(void);

  // These two have the scheduler's lock. One past the last packet for which the doorbell has rung:
  uint64_t (*rung)(struct queue *queue);
  // Optional. Whether the queue must wait for scratch. `next` is null unless a dispatch is due.
  bool (*awaits_scratch)(struct queue *queue, const hsa_kernel_dispatch_packet_t *next);

  void (*raise_queue_error)(struct queue *queue, hsa_status_t status);
  // `reasons` are of hsa_amd_memory_fault_reason_t. The hardware knows the page, not the byte.
  void (*raise_memory_fault)(const agent *gpu, uint64_t page, uint32_t reasons);

  // Optional. Adopts the code that another loader has put at an address, if there is any.
  void (*find_code)(const agent *gpu, uint64_t address);
} front_end_table;

// Set once, before any queue or engine exists.
extern const front_end_table *front_end;

void raise_memory_fault(const agent *gpu, uint64_t address, uint32_t reasons);

#endif
