// Keeps a device's idle queues, and the launch environment of each.
#include "queue.h"

#include "array.h"
#include "common/services.h"
#include "ompwave/kernel_abi.h"
#include "pool.h"
#include "settings.h"
#include "transfer.h"

enum {
  BUFFER_OFFSET = (sizeof(struct launch_environment) / POOL_ALIGNMENT + 1) * POOL_ALIGNMENT,
  SMALLEST_REDUCTION_BUFFER = 64 << 10,
};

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
  *queue = fresh;
  return STATUS_OK;
}

static void drop_launch_environment(struct queue *queue) {
  if (queue->launch_environment)
    device_release(queue->device, MEMORY_DEVICE, queue->launch_environment);
  queue->launch_environment = NULL;
  queue->reduction_capacity = 0;
}

void queue_return(struct queue *queue) {
  // After a failure a queue may have work that cannot be waited for, and nobody gets it again.
  if (queue_wait(queue) != STATUS_OK)
    return;
  if (queue->reduction_capacity > LARGEST_KEPT_REDUCTION_BUFFER)
    drop_launch_environment(queue);
  struct device *device = queue->device;
  pthread_mutex_lock(&device->queues_lock);
  queue->next_idle = device->idle_queues;
  device->idle_queues = queue;
  pthread_mutex_unlock(&device->queues_lock);
}

void queues_trim(struct device *device) {
  pthread_mutex_lock(&device->queues_lock);
  for (struct queue *queue = device->idle_queues; queue; queue = queue->next_idle)
    drop_launch_environment(queue);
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

static enum status grow_launch_environment(struct queue *queue, size_t capacity) {
  TRY(queue_wait(queue));
  drop_launch_environment(queue);
  void *block;
  enum status status =
      device_allocate(queue->device, MEMORY_DEVICE, BUFFER_OFFSET + capacity, &block);
  if (status != STATUS_OK)
    return add_context(status, "cannot allocate the buffer for a reduction across teams");
  queue->launch_environment = block;
  struct launch_environment environment = {.reduction_buffer = (char *)block + BUFFER_OFFSET};
  TRY(queue_copy_to_device(queue, block, &environment, sizeof environment, NULL));
  TRY(queue_wait(queue));
  queue->reduction_capacity = capacity;
  return STATUS_OK;
}

enum status queue_launch_environment(struct queue *queue, size_t reduction_size, void **address) {
  if (reduction_size > queue->reduction_capacity)
    TRY(grow_launch_environment(queue, reduction_size > SMALLEST_REDUCTION_BUFFER
                                           ? reduction_size
                                           : SMALLEST_REDUCTION_BUFFER));
  *address = queue->launch_environment;
  return STATUS_OK;
}
