// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A kernel dispatch, from its packet to its completion.
#ifndef SIMULATOR_DISPATCH_H
#define SIMULATOR_DISPATCH_H

#include "gpu/code_object.h"

enum { MAX_USER_SGPRS = 16, MAX_SCRATCH_BYTES_PER_LANE = 262128 };

typedef struct dispatch {
  struct queue *queue;
  const agent *gpu;
  hsa_kernel_dispatch_packet_t packet;
  uint64_t packet_id, packet_address, queue_address;
  unsigned scratch_requests;

  const symbol *kernel;
  kernel_descriptor descriptor;
  uint32_t preloaded_kernargs[MAX_USER_SGPRS];
  unsigned preload_count;
  uint32_t grid_size[3], group_size[3], groups[3];
  uint64_t group_count;
  unsigned lanes, waves_per_group;
  unsigned vgprs; // as allocated, with the AGPRs where they share the file
  uint32_t scratch_bytes_per_lane;
  uint64_t serial; // unique in the process

  // Guarded by the scheduler's lock.
  uint64_t groups_started;
  unsigned groups_resident;
  isa_counters counters;
  uint64_t start_ticks;
  TAILQ_ENTRY(dispatch) link;
} dispatch;

// Why a packet is refused. The status is the one that ROCr gives the queue's callback.
typedef struct {
  hsa_status_t status;
  char reason[384];
} refusal;

PRINTF_LIKE(3) bool refuse(refusal *refusal, hsa_status_t status, const char *format, ...);

// Given the fields above `kernel`, fills in the rest, or refuses.
bool dispatch_prepare(dispatch *launch, refusal *refusal);
void dispatch_destroy(dispatch *launch);
void dispatch_write_counts(const dispatch *launch);

static inline uint32_t bit_field(uint32_t word, unsigned first, unsigned width) {
  return word >> first & ((1U << width) - 1);
}

#endif
