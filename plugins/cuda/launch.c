// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Launches kernels, with one driver call each once warm, and asks the driver for their occupancy.
#include "launch.h"

#include "device.h"
#include "queue.h"

#include <stdatomic.h>

// A kernel must opt in to more than 48 KiB of LDS.
static enum status allow_dynamic_lds(struct plugin_kernel *kernel, uint32_t size) {
  if (size <= atomic_load_explicit(&kernel->allowed_dynamic_lds, memory_order_acquire))
    return STATUS_OK;
  struct plugin_device *device = kernel->device;
  CUresult result = CUDA_SUCCESS;
  pthread_mutex_lock(&device->lock);
  if (size > kernel->allowed_dynamic_lds) {
    result = CUDA_RESULT(device, cuFuncSetAttribute, kernel->function,
                         CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, (int)size);
    if (result == CUDA_SUCCESS)
      kernel->allowed_dynamic_lds = size;
  }
  pthread_mutex_unlock(&device->lock);
  enum status status = device_check(device, result, "cuFuncSetAttribute");
  if (status == STATUS_OK)
    return status;
  return add_context(status, "the kernel needs %u bytes of dynamic LDS, and a team has %u in all",
                     size, device->properties.lds_per_team);
}

uint32_t cuda_resident_teams(struct plugin_kernel *kernel, uint32_t threads, uint32_t dynamic_lds) {
  int teams = 0;
  // A failure here shows again, with its message, at the launch.
  if (allow_dynamic_lds(kernel, dynamic_lds) != STATUS_OK ||
      CUDA_RESULT(kernel->device, cuOccupancyMaxActiveBlocksPerMultiprocessor, &teams,
                  kernel->function, (int)threads, dynamic_lds) != CUDA_SUCCESS ||
      teams < 1)
    teams = 1;
  return (uint32_t)teams;
}

static void note_launch(struct plugin_queue *queue, const struct plugin_kernel *kernel) {
  for (int i = 0; i < MAX_FAULT_SUSPECTS; i++) {
    const struct plugin_kernel *noted =
        atomic_load_explicit(&queue->unconfirmed[i], memory_order_relaxed);
    if (!noted || noted == kernel) {
      atomic_store_explicit(&queue->unconfirmed[i], kernel, memory_order_relaxed);
      return;
    }
  }
}

enum status cuda_launch(struct plugin_queue *queue, const struct launch *launch,
                        struct work_times *times) {
  TRY(allow_dynamic_lds(launch->kernel, launch->dynamic_lds));
  size_t size = launch->argument_count * sizeof(uint64_t);
  void *buffer[] = {(void *)CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT, (void *)launch->arguments,
                    (void *)CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT, &size, NULL}; // CU_LAUNCH_PARAM_END
  if (times)
    TRY(start_timer(queue));
  // Before the launch, which under CUDA_LAUNCH_BLOCKING reports the kernel's own fault.
  note_launch(queue, launch->kernel);
  TRY(CUDA_QUEUE_CALL(queue->device, cuLaunchKernel, launch->kernel->function, launch->teams[0],
                      launch->teams[1], launch->teams[2], launch->threads[0], launch->threads[1],
                      launch->threads[2], launch->dynamic_lds, queue->stream, NULL,
                      size ? buffer : NULL));
  return times ? stop_timer(queue, times) : STATUS_OK;
}
