// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A queue of the plugin: work in order, each awaiting the signal of the one before. Copies go to
// ROCr's copy engines and kernels to a hardware queue, and the host waits for neither in between.
#ifndef OMPWAVE_QUEUE_H
#define OMPWAVE_QUEUE_H

#include "objects.h"
#include "work.h"

// Adding work to a queue that has this much in flight waits for the oldest.
enum { MAX_IN_FLIGHT = 512, KERNARG_RING_BYTES = 256 * 1024 };
enum { MAX_KERNARG_BYTES = KERNARG_RING_BYTES / 4 };

struct plugin_queue {
  struct plugin_device *device;
  struct hardware_queue *hardware; // borrowed from the first packet until the queue is idle
  // Both rings count without wrapping.
  struct in_flight {
    struct work *work;
    uint64_t kernarg_end;
  } in_flight[MAX_IN_FLIGHT];
  uint64_t oldest, next;
  struct work *first_held; // of the copies at the end that only this queue can release
  unsigned char *kernarg_ring;
  uint64_t kernarg_oldest, kernarg_next;
  bool lent;          // a library has `hardware` through interop, and adds packets of its own
  uint64_t known_end; // the write index of `hardware` after this queue's last packet
  void *hip_stream;   // what a library has through interop, in place of `hardware`
};

// These are in the table.
enum status amdgpu_create_queue(struct plugin_device *device, struct plugin_queue **queue);
void amdgpu_destroy_queue(struct plugin_queue *queue);
enum status amdgpu_wait_queue(struct plugin_queue *queue);
enum status amdgpu_native_handles(struct plugin_queue *queue, struct native_handles *handles);
void amdgpu_take_back_handles(struct plugin_queue *queue);
enum status amdgpu_create_event(struct plugin_device *device, struct plugin_event **event);
void amdgpu_destroy_event(struct plugin_event *event);
enum status amdgpu_record_event(struct plugin_queue *queue, struct plugin_event *event);
enum status amdgpu_follow_event(struct plugin_queue *queue, struct plugin_event *event);
enum status amdgpu_wait_event(struct plugin_event *event);

// To add work: `make_room`, then either `submit_packet`, or `begin_work` and `append_work`.
// `kernarg` is null or gets a block of the ring that lasts until that work is done.
enum status make_room(struct plugin_queue *queue, size_t kernarg_size, void **kernarg);
struct work *newest_work(const struct plugin_queue *queue);
void append_work(struct plugin_queue *queue, struct work *work);
void move_to_first_hardware_queue(struct plugin_queue *queue);
// Sets the packet's barrier bit and its completion signal. `plan` needs no `aql` and no first
// awaited work.
enum status submit_packet(struct plugin_queue *queue, union packet packet, struct work_plan plan);

static inline uint16_t packet_header(hsa_packet_type_t type, hsa_fence_scope_t scope) {
  return (uint16_t)(type << HSA_PACKET_HEADER_TYPE |
                    scope << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                    scope << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE);
}

#endif
