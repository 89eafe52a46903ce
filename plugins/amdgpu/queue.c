// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Orders a queue's work, waits for it, and ties queues together with events.
#include "queue.h"

#include "common/driver.h"
#include "held_copy.h"
#include "hip.h"
#include "memory.h"

#include <assert.h>
#include <stdlib.h>

enum {
  KERNARG_ALIGNMENT = 64,  // a cache line; HSA asks for 16
  RETIRE_WITHOUT_WAIT = 8, // beyond this, finished work gives its signal back as more is added
};

struct plugin_event {
  struct work *work; // null if the queue was idle
};

enum status amdgpu_create_queue(struct plugin_device *device, struct plugin_queue **queue) {
  struct plugin_queue *created = calloc(1, sizeof *created);
  if (!created)
    return out_of_host_memory();
  created->device = device;
  enum status status = allocate_for_all(device->gpu->host.kernarg_pool, KERNARG_RING_BYTES,
                                        (void **)&created->kernarg_ring);
  if (status == STATUS_OK)
    *queue = created;
  else
    free(created);
  return status;
}

void amdgpu_destroy_queue(struct plugin_queue *queue) {
  amdgpu_wait_queue(queue);
  if (queue->hardware)
    return_hardware_queue(queue->hardware);
  hsa.amd_memory_pool_free(queue->kernarg_ring);
  free(queue);
}

static uint64_t in_flight_count(const struct plugin_queue *queue) {
  return queue->next - queue->oldest;
}

struct work *newest_work(const struct plugin_queue *queue) {
  return in_flight_count(queue) ? queue->in_flight[(queue->next - 1) % MAX_IN_FLIGHT].work : NULL;
}

static void release_held_copies(struct plugin_queue *queue, void (*release)(struct work *)) {
  if (queue->first_held)
    release(queue->first_held);
  queue->first_held = NULL;
}

void append_work(struct plugin_queue *queue, struct work *work) {
  assert(in_flight_count(queue) < MAX_IN_FLIGHT);
  if (work->is_held && work->plan.awaited[0]->plan.aql)
    queue->first_held = work;
  queue->in_flight[queue->next++ % MAX_IN_FLIGHT] = (struct in_flight){work, queue->kernarg_next};
}

static enum status retire_oldest(struct plugin_queue *queue) {
  struct in_flight oldest = queue->in_flight[queue->oldest++ % MAX_IN_FLIGHT];
  if (oldest.work == queue->first_held)
    release_held_copies(queue, release_copy_now);
  enum status status = wait_for_work(oldest.work);
  if (status == STATUS_OK)
    status = read_work_times(oldest.work);
  end_work(oldest.work);
  queue->kernarg_oldest = oldest.kernarg_end;
  if (in_flight_count(queue) == 0 && queue->hardware && !queue->lent) {
    return_hardware_queue(queue->hardware);
    queue->hardware = NULL;
  }
  return status;
}

static enum status retire_finished(struct plugin_queue *queue, uint64_t keep) {
  while (in_flight_count(queue) > keep &&
         work_is_done(queue->in_flight[queue->oldest % MAX_IN_FLIGHT].work))
    TRY(retire_oldest(queue));
  return STATUS_OK;
}

static enum status free_a_slot(struct plugin_queue *queue) {
  TRY(retire_finished(queue, RETIRE_WITHOUT_WAIT));
  return in_flight_count(queue) == MAX_IN_FLIGHT ? retire_oldest(queue) : STATUS_OK;
}

static enum status reserve_kernarg(struct plugin_queue *queue, size_t size, void **kernarg) {
  assert(size <= MAX_KERNARG_BYTES);
  // Starting over keeps a program that waits for each kernel within a few cache lines.
  if (in_flight_count(queue) == 0)
    queue->kernarg_oldest = queue->kernarg_next = 0;
  uint64_t start = queue->kernarg_next;
  uint64_t left = KERNARG_RING_BYTES - (start % KERNARG_RING_BYTES);
  if (size > left)
    start += left;
  uint64_t end = (start + size + KERNARG_ALIGNMENT - 1) & -(uint64_t)KERNARG_ALIGNMENT;
  while (in_flight_count(queue) && end - queue->kernarg_oldest > KERNARG_RING_BYTES)
    TRY(retire_oldest(queue));
  queue->kernarg_next = end;
  *kernarg = queue->kernarg_ring + (start % KERNARG_RING_BYTES);
  return STATUS_OK;
}

static struct hardware_queue *hardware_of(struct plugin_queue *queue) {
  if (!queue->hardware)
    queue->hardware = borrow_hardware_queue(&queue->device->hardware);
  return queue->hardware;
}

void move_to_first_hardware_queue(struct plugin_queue *queue) {
  assert(!queue->lent);
  if (queue->hardware)
    return_hardware_queue(queue->hardware);
  queue->hardware = &queue->device->hardware.queues[0];
  queue->hardware->borrowers++;
}

// A barrier-AND packet holds back every later packet until its signals are zero. It needs no fence:
// each kernel has its own.
static union packet barrier_packet(void) {
  return (union packet){
      .barrier = {.header = packet_header(HSA_PACKET_TYPE_BARRIER_AND, HSA_FENCE_SCOPE_NONE)}};
}

enum status submit_packet(struct plugin_queue *queue, union packet packet, struct work_plan plan) {
  struct hardware_queue *hardware = hardware_of(queue);
  struct work *previous = newest_work(queue);
  release_held_copies(queue, release_copy_later);
  plan.aql = hardware->aql;
  plan.awaited[0] = previous;
  struct work *work = NULL;
  TRY(begin_work(&plan, &work));
  packet.dispatch.completion_signal = work->signal; // at the same place in every packet
  // The barrier bit awaits all earlier packets. It is cheaper than a barrier packet, but it would
  // also await the kernels of other borrowers.
  bool bit_is_enough = previous && previous->plan.aql == hardware->aql && hardware->borrowers == 1;
  if (bit_is_enough || queue->lent)
    packet.dispatch.header |= 1 << HSA_PACKET_HEADER_BARRIER;
  union packet packets[2] = {barrier_packet(), packet};
  size_t first = 1;
  if (previous && !bit_is_enough) {
    packets[0].barrier.dep_signal[0] = previous->signal;
    first = 0;
  }
  queue->known_end = submit_packets(hardware, &packets[first], COUNT_OF(packets) - first);
  append_work(queue, work);
  return STATUS_OK;
}

// Makes the packets that a library has added part of this queue's work.
static enum status adopt_foreign_packets(struct plugin_queue *queue) {
  if (!queue->lent || hsa.queue_load_write_index_relaxed(queue->hardware->aql) == queue->known_end)
    return STATUS_OK;
  TRY(free_a_slot(queue));
  union packet fence = {
      .barrier = {.header = packet_header(HSA_PACKET_TYPE_BARRIER_AND, HSA_FENCE_SCOPE_SYSTEM)}};
  return submit_packet(queue, fence, (struct work_plan){.device = queue->device});
}

enum status make_room(struct plugin_queue *queue, size_t kernarg_size, void **kernarg) {
  TRY(adopt_foreign_packets(queue));
  TRY(free_a_slot(queue));
  return kernarg ? reserve_kernarg(queue, kernarg_size, kernarg) : STATUS_OK;
}

enum status amdgpu_wait_queue(struct plugin_queue *queue) {
  enum status status =
      queue->hip_stream ? hip_wait_for_stream(queue->hip_stream) : adopt_foreign_packets(queue);
  release_held_copies(queue, release_copy_now);
  // The newest work ends last, so this is the only other wait; a failure shows again as it retires.
  if (in_flight_count(queue))
    wait_for_work(newest_work(queue));
  while (in_flight_count(queue)) {
    enum status retired = retire_oldest(queue);
    if (retired != STATUS_OK)
      status = retired;
  }
  return status;
}

enum status amdgpu_native_handles(struct plugin_queue *queue, struct native_handles *handles) {
  *handles = (struct native_handles){0};
  TRY(hip_create_stream(queue->device->gpu, handles));
  queue->hip_stream = handles->queue;
  if (queue->hip_stream)
    return STATUS_OK;
  hsa_queue_t *aql = hardware_of(queue)->aql;
  if (!queue->lent)
    queue->known_end = hsa.queue_load_write_index_relaxed(aql);
  queue->lent = true;
  *handles = (struct native_handles){.runtime_id = 7,
                                     .runtime_name = "hsa",
                                     .device = (void *)queue->device->gpu->agent.handle,
                                     .queue = aql};
  return STATUS_OK;
}

void amdgpu_take_back_handles(struct plugin_queue *queue) {
  if (queue->hip_stream) {
    hip_destroy_stream(queue->hip_stream);
    queue->hip_stream = NULL;
    return;
  }
  assert(queue->lent && in_flight_count(queue) == 0);
  queue->lent = false;
  return_hardware_queue(queue->hardware);
  queue->hardware = NULL;
}

enum status amdgpu_create_event(struct plugin_device *device, struct plugin_event **event) {
  (void)device;
  *event = calloc(1, sizeof **event);
  return *event ? STATUS_OK : out_of_host_memory();
}

void amdgpu_destroy_event(struct plugin_event *event) {
  drop_work(event->work);
  free(event);
}

enum status amdgpu_record_event(struct plugin_queue *queue, struct plugin_event *event) {
  TRY(adopt_foreign_packets(queue));
  release_held_copies(queue, release_copy_later);
  put_work_in(&event->work, newest_work(queue));
  return STATUS_OK;
}

static enum status follow_work(struct plugin_queue *queue, struct work *work) {
  if (!work || work == newest_work(queue) || work_is_done(work))
    return STATUS_OK;
  TRY(make_room(queue, 0, NULL));
  union packet packet = barrier_packet();
  packet.barrier.dep_signal[0] = work->signal;
  return submit_packet(queue, packet,
                       (struct work_plan){.device = queue->device, .awaited[1] = work});
}

enum status amdgpu_follow_event(struct plugin_queue *queue, struct plugin_event *event) {
  struct work *work = hold_work_in(&event->work);
  enum status status = follow_work(queue, work);
  drop_work(work);
  return status;
}

enum status amdgpu_wait_event(struct plugin_event *event) {
  struct work *work = hold_work_in(&event->work);
  enum status status = work ? wait_for_work(work) : STATUS_OK;
  drop_work(work);
  return status;
}
