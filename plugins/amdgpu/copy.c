// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Copies and fills, on ROCr's copy engines.
#include "copy.h"

#include "common/clock.h"
#include "held_copy.h"
#include "memory.h"
#include "queue.h"

#include <string.h>

enum { FILL_SEED_BYTES = 16 * 1024 };

// The queue must have room.
static enum status start_copy(struct plugin_queue *queue, struct copy copy,
                              struct work_times *times) {
  struct work *previous = newest_work(queue), *work = NULL;
  TRY(begin_work(
      &(struct work_plan){.device = queue->device, .awaited[0] = previous, .times = times}, &work));
  work->copy = copy;
  enum status status = submit_copy(work);
  if (status == STATUS_OK)
    append_work(queue, work);
  else
    end_work(work);
  return status;
}

static enum status enqueue_copy(struct plugin_queue *queue, struct copy copy,
                                struct work_times *times) {
  // ROCr accepts an empty copy, but never signals its end.
  if (copy.size == 0) {
    if (times)
      times->start = times->end = monotonic_nanoseconds();
    return STATUS_OK;
  }
  TRY(make_room(queue, 0, NULL));
  return start_copy(queue, copy, times);
}

enum status amdgpu_copy_to_device(struct plugin_queue *queue, void *to, const void *from,
                                  size_t size, struct work_times *times) {
  hsa_agent_t gpu = queue->device->gpu->agent, cpu = queue->device->gpu->host.cpu;
  return enqueue_copy(queue, (struct copy){to, gpu, from, cpu, size}, times);
}

enum status amdgpu_copy_to_host(struct plugin_queue *queue, void *to, const void *from, size_t size,
                                struct work_times *times) {
  hsa_agent_t gpu = queue->device->gpu->agent, cpu = queue->device->gpu->host.cpu;
  return enqueue_copy(queue, (struct copy){to, cpu, from, gpu, size}, times);
}

enum status amdgpu_copy_between(struct plugin_queue *queue, struct plugin_device *target, void *to,
                                const void *from, size_t size, struct work_times *times) {
  const struct gpu *source = queue->device->gpu;
  // Either GPU's engine may do the copy, so each must reach both buffers.
  if (target != queue->device && size) {
    TRY(share_with_peers(source, from));
    TRY(share_with_peers(target->gpu, to));
  }
  return enqueue_copy(queue, (struct copy){to, target->gpu->agent, from, source->agent, size},
                      times);
}

// hsa_amd_memory_fill would block the host, and takes only aligned words. So this copies a seed
// from the kernarg ring, and then doubles it on the device.
enum status amdgpu_fill(struct plugin_queue *queue, void *to, uint8_t value, size_t size) {
  if (size == 0)
    return STATUS_OK;
  hsa_agent_t gpu = queue->device->gpu->agent, cpu = queue->device->gpu->host.cpu;
  size_t filled = size < FILL_SEED_BYTES ? size : FILL_SEED_BYTES;
  void *seed = NULL;
  TRY(make_room(queue, filled, &seed));
  memset(seed, value, filled);
  TRY(start_copy(queue, (struct copy){to, gpu, seed, cpu, filled}, NULL));
  while (filled < size) {
    size_t step = size - filled < filled ? size - filled : filled;
    TRY(enqueue_copy(queue, (struct copy){(char *)to + filled, gpu, to, gpu, step}, NULL));
    filled += step;
  }
  return STATUS_OK;
}
