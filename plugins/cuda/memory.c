// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Allocates, pins, copies and fills. All memory has one address space, so the driver can tell from
// an address whose it is.
#include "memory.h"

#include "common/driver.h"
#include "device.h"
#include "queue.h"

static bool is_host_kind(enum memory_kind kind) {
  return kind == MEMORY_PINNED || kind == MEMORY_COHERENT;
}

enum status cuda_allocate(struct plugin_device *device, enum memory_kind kind, size_t size,
                          void **address) {
  size = size ? size : 1;
  if (size > PTRDIFF_MAX) // the driver calls this an invalid value
    return fail_with(STATUS_NO_MEMORY, "%zu bytes are more than any GPU has", size);
  if (is_host_kind(kind))
    return CUDA_CALL(device, cuMemHostAlloc, address, size,
                     CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
  CUdeviceptr pointer = 0;
  if (kind == MEMORY_MANAGED)
    TRY(CUDA_CALL(device, cuMemAllocManaged, &pointer, size, CU_MEM_ATTACH_GLOBAL));
  else
    TRY(CUDA_CALL(device, cuMemAlloc, &pointer, size));
  *address = (void *)pointer;
  return STATUS_OK;
}

// A driver that has shut down before an exit handler has released everything itself.
static enum status check_release(struct plugin_device *device, CUresult result,
                                 const char *function) {
  return result == CUDA_ERROR_DEINITIALIZED ? STATUS_OK : device_check(device, result, function);
}

enum status cuda_release(struct plugin_device *device, enum memory_kind kind, void *address) {
  enter_context(device);
  if (is_host_kind(kind))
    return check_release(device, cuda.cuMemFreeHost(address), "cuMemFreeHost");
  return check_release(device, cuda.cuMemFree((CUdeviceptr)address), "cuMemFree");
}

enum status cuda_pin(struct plugin_device *device, void *address, size_t size, void **alias) {
  *alias = address;
  return CUDA_CALL(device, cuMemHostRegister, address, size,
                   CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP);
}

enum status cuda_unpin(struct plugin_device *device, void *address) {
  enter_context(device);
  return check_release(device, cuda.cuMemHostUnregister(address), "cuMemHostUnregister");
}

void *cuda_pinned_alias(struct plugin_device *device, const void *address, size_t size) {
  CUpointer_attribute attributes[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                      CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                      CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  unsigned type = 0;
  CUdeviceptr start = 0;
  size_t extent = 0;
  void *values[] = {&type, &start, &extent};
  if (CUDA_RESULT(device, cuPointerGetAttributes, COUNT_OF(attributes), attributes, values,
                  (CUdeviceptr)address) != CUDA_SUCCESS)
    return NULL;
  size_t offset = (CUdeviceptr)address - start;
  bool pinned = type == CU_MEMORYTYPE_HOST && offset <= extent && size <= extent - offset;
  return pinned ? (void *)address : NULL;
}

enum status cuda_copy(struct plugin_queue *queue, void *to, const void *from, size_t size,
                      struct work_times *times) {
  if (times)
    TRY(start_timer(queue));
  if (size)
    TRY(CUDA_QUEUE_CALL(queue->device, cuMemcpyAsync, (CUdeviceptr)to, (CUdeviceptr)from, size,
                        queue->stream));
  return times ? stop_timer(queue, times) : STATUS_OK;
}

enum status cuda_copy_between(struct plugin_queue *queue, struct plugin_device *target, void *to,
                              const void *from, size_t size, struct work_times *times) {
  struct plugin_device *device = queue->device;
  uint64_t peer = UINT64_C(1) << (target->handle % 64);
  // Where this fails, the driver copies through the host.
  if (target != device && !(device->peers_tried & peer) && enter_context(device) == CUDA_SUCCESS) {
    cuda.cuCtxEnablePeerAccess(target->context, 0);
    device->peers_tried |= peer;
  }
  return cuda_copy(queue, to, from, size, times);
}

bool cuda_can_reach(struct plugin_device *device, struct plugin_device *target) {
  (void)device;
  (void)target;
  return true;
}

enum status cuda_fill(struct plugin_queue *queue, void *to, uint8_t value, size_t size) {
  if (size == 0)
    return STATUS_OK;
  return CUDA_QUEUE_CALL(queue->device, cuMemsetD8Async, (CUdeviceptr)to, value, size,
                         queue->stream);
}
