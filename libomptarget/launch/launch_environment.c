// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps a queue's launch environment, and its reduction buffer, large enough for each kernel.
#include "launch/launch_environment.h"

#include "device/allocation.h"
#include "device/pool.h"

#include <sys/param.h>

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
    return add_context(
        status, "cannot allocate the buffer for a reduction across teams, or for their memory");
  queue->launch_environment = block;
  struct launch_environment environment = {.reduction_buffer = (char *)block + BUFFER_OFFSET};
  TRY(queue_copy_to_device(queue, block, &environment, sizeof environment, NULL));
  TRY(queue_wait(queue));
  queue->reduction_capacity = capacity;
  queue->group_memory = environment.group_memory;
  return STATUS_OK;
}

// The queue keeps the source of the copy.
static enum status describe_group_memory(struct queue *queue, struct group_memory memory) {
  if (memory.size == queue->group_memory.size && memory.fallback == queue->group_memory.fallback)
    return STATUS_OK;
  TRY(queue_wait(queue));
  queue->group_memory = memory;
  return queue_copy_to_device(
      queue, (char *)queue->launch_environment + offsetof(struct launch_environment, group_memory),
      &queue->group_memory, sizeof memory, NULL);
}

static size_t size_of_records(const struct kernel *kernel, const struct launch *launch) {
  const struct kernel_environment *environment = &kernel->environment;
  if (environment->reduction_data_size <= 0 || environment->reduction_buffer_length <= 0)
    return 0;
  size_t records = kernel->image->has_record_for_each_team
                       ? launch->teams[0]
                       : (size_t)environment->reduction_buffer_length;
  return records * (size_t)environment->reduction_data_size;
}

// A kernel that never looks gets what LLVM's host passes.
enum status find_launch_environment(struct queue *queue, const struct kernel *kernel,
                                    const struct kernel_arguments *arguments,
                                    const struct launch *launch, uint64_t *argument) {
  *argument = UINT64_MAX;
  struct group_memory memory = {
      arguments->version == ARGUMENTS_OF_CLANG_23 ? arguments->dynamic_lds : 0, NULL};
  bool is_in_lds = memory.size <= launch->dynamic_lds;
  if (!is_in_lds && arguments->flags & KERNEL_FALLS_BACK_TO_NULL)
    memory.size = 0;
  size_t records = roundup(size_of_records(kernel, launch), GROUP_MEMORY_ALIGNMENT);
  if (records == 0 && memory.size == 0)
    return STATUS_OK;
  size_t teams = (size_t)launch->teams[0] * launch->teams[1] * launch->teams[2];
  size_t size = records + (is_in_lds ? 0 : teams * roundup(memory.size, GROUP_MEMORY_ALIGNMENT));
  if (size > queue->reduction_capacity || !queue->launch_environment)
    TRY(grow_launch_environment(
        queue, size > SMALLEST_REDUCTION_BUFFER ? size : SMALLEST_REDUCTION_BUFFER));
  if (size > records)
    memory.fallback = (char *)queue->launch_environment + BUFFER_OFFSET + records;
  TRY(describe_group_memory(queue, memory));
  *argument = (uintptr_t)queue->launch_environment;
  return STATUS_OK;
}
