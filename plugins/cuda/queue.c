// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Queues as CUDA streams, their events, and the times of their work.
#include "queue.h"

#include "common/clock.h"
#include "common/driver.h"
#include "device.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct plugin_event {
  struct plugin_device *device;
  CUevent handle;
};

enum status cuda_create_queue(struct plugin_device *device, struct plugin_queue **queue) {
  CUstream stream = NULL;
  TRY(CUDA_CALL(device, cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING));
  struct plugin_queue *created = calloc(1, sizeof *created);
  if (!created) {
    cuda.cuStreamDestroy(stream);
    return out_of_host_memory();
  }
  created->device = device;
  created->stream = stream;
  pthread_mutex_lock(&device->lock);
  created->next = device->queues;
  *queue = device->queues = created;
  pthread_mutex_unlock(&device->lock);
  return STATUS_OK;
}

static void destroy_if_made(CUevent event) {
  if (event)
    cuda.cuEventDestroy(event);
}

void cuda_destroy_queue(struct plugin_queue *queue) {
  struct plugin_device *device = queue->device;
  cuda_wait_queue(queue);
  pthread_mutex_lock(&device->lock);
  struct plugin_queue **link = &device->queues;
  while (*link != queue)
    link = &(*link)->next;
  *link = queue->next;
  pthread_mutex_unlock(&device->lock);
  for (size_t i = 0; i < queue->timer_capacity; i++) {
    destroy_if_made(queue->timers[i].start);
    destroy_if_made(queue->timers[i].end);
  }
  destroy_if_made(queue->anchor);
  cuda.cuStreamDestroy(queue->stream);
  free(queue->timers);
  free(queue);
}

static enum status record_time(struct plugin_queue *queue, CUevent *event) {
  if (!*event)
    TRY(CUDA_CALL(queue->device, cuEventCreate, event, CU_EVENT_DEFAULT));
  return CUDA_QUEUE_CALL(queue->device, cuEventRecord, *event, queue->stream);
}

enum status start_timer(struct plugin_queue *queue) {
  size_t count = queue->timer_count;
  if (count == queue->timer_capacity) {
    size_t capacity = count ? 2 * count : 4;
    struct timer *timers = reallocarray(queue->timers, capacity, sizeof *timers);
    if (!timers)
      return out_of_host_memory();
    memset(timers + count, 0, (capacity - count) * sizeof *timers);
    queue->timers = timers;
    queue->timer_capacity = capacity;
  }
  return record_time(queue, &queue->timers[count].start);
}

enum status stop_timer(struct plugin_queue *queue, struct work_times *times) {
  struct timer *timer = &queue->timers[queue->timer_count];
  TRY(record_time(queue, &timer->end));
  timer->times = times;
  queue->timer_count++;
  return STATUS_OK;
}

static enum status nanoseconds_between(struct plugin_device *device, CUevent first, CUevent second,
                                       uint64_t *nanoseconds) {
  float milliseconds = 0;
  TRY(CUDA_QUEUE_CALL(device, cuEventElapsedTime, &milliseconds, first, second));
  *nanoseconds = milliseconds > 0 ? (uint64_t)((double)milliseconds * 1e6) : 0;
  return STATUS_OK;
}

// The driver gives only the distance between two events, as a float. So each batch is measured back
// from a new event, which an idle stream reaches at once.
static enum status read_timers(struct plugin_queue *queue) {
  size_t count = queue->timer_count;
  queue->timer_count = 0;
  TRY(record_time(queue, &queue->anchor));
  TRY(CUDA_QUEUE_CALL(queue->device, cuEventSynchronize, queue->anchor));
  uint64_t now = monotonic_nanoseconds();
  for (const struct timer *timer = queue->timers; timer < queue->timers + count; timer++) {
    uint64_t age = 0, duration = 0;
    TRY(nanoseconds_between(queue->device, timer->end, queue->anchor, &age));
    TRY(nanoseconds_between(queue->device, timer->start, timer->end, &duration));
    *timer->times = (struct work_times){.start = now - age - duration, .end = now - age};
  }
  return STATUS_OK;
}

static enum status note_idle(struct plugin_queue *queue) {
  for (int i = 0; i < MAX_FAULT_SUSPECTS; i++)
    atomic_store_explicit(&queue->unconfirmed[i], NULL, memory_order_relaxed);
  return queue->timer_count ? read_timers(queue) : STATUS_OK;
}

enum status cuda_wait_queue(struct plugin_queue *queue) {
  TRY(CUDA_QUEUE_CALL(queue->device, cuStreamSynchronize, queue->stream));
  return note_idle(queue);
}

enum status cuda_native_handles(struct plugin_queue *queue, struct native_handles *handles) {
  *handles = (struct native_handles){.runtime_id = 2,
                                     .runtime_name = "cuda_driver",
                                     .device = (void *)(intptr_t)queue->device->handle,
                                     .context = queue->device->context,
                                     .queue = queue->stream};
  return STATUS_OK;
}

enum status cuda_create_event(struct plugin_device *device, struct plugin_event **event) {
  CUevent handle = NULL;
  TRY(CUDA_CALL(device, cuEventCreate, &handle, CU_EVENT_DISABLE_TIMING));
  *event = malloc(sizeof **event);
  if (!*event) {
    cuda.cuEventDestroy(handle);
    return out_of_host_memory();
  }
  **event = (struct plugin_event){device, handle};
  return STATUS_OK;
}

void cuda_destroy_event(struct plugin_event *event) {
  CUDA_RESULT(event->device, cuEventDestroy, event->handle);
  free(event);
}

enum status cuda_record_event(struct plugin_queue *queue, struct plugin_event *event) {
  return CUDA_QUEUE_CALL(queue->device, cuEventRecord, event->handle, queue->stream);
}

enum status cuda_follow_event(struct plugin_queue *queue, struct plugin_event *event) {
  return CUDA_QUEUE_CALL(queue->device, cuStreamWaitEvent, queue->stream, event->handle, 0);
}

enum status cuda_wait_event(struct plugin_event *event) {
  return CUDA_QUEUE_CALL(event->device, cuEventSynchronize, event->handle);
}
