// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps a device's idle queues, and waits and copies on one.
#include "device/queue.h"

#include "device/pool.h"
#include "device/transfer.h"
#include "services/services.h"
#include "support/array.h"
#include "support/settings.h"

#include <assert.h>

static enum status create_parts(struct queue *queue) {
  struct device *device = queue->device;
  TRY(device->plugin->create_queue(device->handle, &queue->handle));
  enum status status = device->plugin->create_event(device->handle, &queue->arrival);
  if (status == STATUS_OK) {
    status = transfer_create(device->plugin, device->handle, queue->handle,
                             device->pools[MEMORY_PINNED], &queue->transfer);
    if (status != STATUS_OK)
      device->plugin->destroy_event(queue->arrival);
  }
  if (status != STATUS_OK)
    device->plugin->destroy_queue(queue->handle);
  return status;
}

// The queue that was returned last is borrowed first, since its buffers are warm.
enum status queue_borrow(struct device *device, struct queue **queue) {
  assert(device->state == DEVICE_STARTED);
  pthread_mutex_lock(&device->queues_lock);
  *queue = device->idle_queues;
  if (*queue)
    device->idle_queues = (*queue)->next_idle;
  pthread_mutex_unlock(&device->queues_lock);
  if (*queue)
    return STATUS_OK;

  struct queue *fresh = calloc(1, sizeof *fresh);
  if (!fresh)
    return out_of_host_memory();
  fresh->device = device;
  enum status status = create_parts(fresh);
  if (status != STATUS_OK) {
    free(fresh);
    return add_context(status, "cannot create a queue on device %d", device->number);
  }
  pthread_mutex_lock(&device->queues_lock);
  fresh->next = device->all_queues;
  device->all_queues = fresh;
  pthread_mutex_unlock(&device->queues_lock);
  *queue = fresh;
  return STATUS_OK;
}

void queue_drop_launch_environment(struct queue *queue) {
  assert(!queue->has_work);
  if (queue->launch_environment)
    (void)pool_release(queue->device->pools[MEMORY_DEVICE], queue->launch_environment);
  queue->launch_environment = NULL;
  queue->reduction_capacity = 0;
}

void queue_return(struct queue *queue) {
  // After a failure a queue may have work that cannot be waited for, and nobody gets it again.
  if (queue_wait(queue) != STATUS_OK)
    return;
  if (queue->reduction_capacity > LARGEST_KEPT_REDUCTION_BUFFER)
    queue_drop_launch_environment(queue);
  struct device *device = queue->device;
  pthread_mutex_lock(&device->queues_lock);
  queue->next_idle = device->idle_queues;
  device->idle_queues = queue;
  pthread_mutex_unlock(&device->queues_lock);
}

void queues_trim(struct device *device) {
  pthread_mutex_lock(&device->queues_lock);
  for (struct queue *queue = device->idle_queues; queue; queue = queue->next_idle)
    queue_drop_launch_environment(queue);
  pthread_mutex_unlock(&device->queues_lock);
}

enum status queue_wait(struct queue *queue) {
  if (!queue->has_work)
    return STATUS_OK;
  enum status status = queue->device->plugin->wait_queue(queue->handle);
  services_flush_output(queue->device->services);
  TRY(status);
  transfer_queue_idle(queue->transfer);
  queue->has_work = queue->has_kernel = false;
  atomic_store_explicit(&queue->last_kernel, NULL, memory_order_relaxed);
  return STATUS_OK;
}

static enum status end_copy(struct queue *queue, enum status status) {
  queue->has_work = true;
  return status == STATUS_OK && settings()->synchronous_regions ? queue_wait(queue) : status;
}

enum status queue_copy_to_device(struct queue *queue, void *to, const void *from, size_t size,
                                 struct work_times *times) {
  return end_copy(queue, transfer_to_device(queue->transfer, to, from, size, times));
}

enum status queue_copy_to_host(struct queue *queue, void *to, const void *from, size_t size,
                               struct work_times *times) {
  return end_copy(queue, transfer_to_host(queue->transfer, to, from, size, times));
}
