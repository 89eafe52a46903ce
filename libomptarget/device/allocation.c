// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Allocates from a device's pools, and frees what is idle when the driver has no more.
#include "device/allocation.h"

#include "device/pool.h"
#include "device/queue.h"

#include <assert.h>
#include <inttypes.h>

enum status device_allocate(struct device *device, enum memory_kind kind, size_t size,
                            void **address) {
  enum status status = pool_allocate(device->pools[kind], size, address);
  if (status != STATUS_NO_MEMORY)
    return status;
  queues_trim(device);
  for (enum memory_kind other = 0; other <= MEMORY_MANAGED; other++)
    pool_trim(device->pools[other]);
  status = pool_allocate(device->pools[kind], size, address);
  if (status != STATUS_NO_MEMORY)
    return status;
  if (kind == MEMORY_PINNED || kind == MEMORY_COHERENT)
    return add_context(status, "no pinned host memory left for %zu bytes", size);
  return add_context(status, "no memory left for %zu bytes on device %d, which has %" PRIu64 " MiB",
                     size, device->number, device->properties->memory_size >> 20);
}

void device_release(struct device *device, enum memory_kind kind, void *address) {
  enum status status = pool_release(device->pools[kind], address);
  assert(status == STATUS_OK);
  (void)status;
}
