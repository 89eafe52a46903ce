// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps a queue's launch environment, and its reduction buffer, large enough for each kernel.
#include "launch/launch_environment.h"

#include "device/allocation.h"
#include "device/pool.h"

enum {
  BUFFER_OFFSET = (sizeof(struct launch_environment) / POOL_ALIGNMENT + 1) * POOL_ALIGNMENT,
  SMALLEST_REDUCTION_BUFFER = 64 << 10,
};

static enum status grow_launch_environment(struct queue *queue, size_t capacity) {
  TRY(queue_wait(queue));
  queue_drop_launch_environment(queue);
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

// Without a reduction across teams the kernel never looks, and gets what LLVM's host passes.
enum status find_launch_environment(struct queue *queue, const struct kernel *kernel,
                                    const struct launch *launch, uint64_t *argument) {
  const struct kernel_environment *environment = &kernel->environment;
  *argument = UINT64_MAX;
  if (environment->reduction_data_size <= 0 || environment->reduction_buffer_length <= 0)
    return STATUS_OK;
  size_t records = kernel->image->has_record_for_each_team
                       ? launch->teams[0]
                       : (size_t)environment->reduction_buffer_length;
  size_t size = records * (size_t)environment->reduction_data_size;
  if (size > queue->reduction_capacity)
    TRY(grow_launch_environment(
        queue, size > SMALLEST_REDUCTION_BUFFER ? size : SMALLEST_REDUCTION_BUFFER));
  *argument = (uintptr_t)queue->launch_environment;
  return STATUS_OK;
}
