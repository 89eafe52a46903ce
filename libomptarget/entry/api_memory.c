// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The routines that allocate, free and pin memory for a device.
#include "device/allocation.h"
#include "device/pool.h"
#include "device/sanitizer.h"
#include "entry/routine.h"
#include "images/registry.h"
#include "process/bad_access.h"
#include "support/clang_abi.h"
#include "support/process_state.h"

#include <stdlib.h>

static enum status allocate(struct routine routine, enum memory_kind kind, size_t size, int number,
                            void **address) {
  struct device *device;
  TRY(device_for_routine(number, &device));
  if (!device) {
    *address = malloc(size);
    return *address ? STATUS_OK : fail("no memory left for %zu bytes on the host", size);
  }
  struct observed_region *region = routine_begin(routine, device);
  struct observed_operation *operation =
      routine_operation(region, (struct data_facts){DATA_ALLOCATE, .size = size});
  enum status status = device->sanitizer ? sanitizer_allocate(device, kind, size, address)
                                         : device_allocate(device, kind, size, address);
  observe_allocation_end(operation, status == STATUS_OK ? *address : NULL);
  routine_end(region);
  return status;
}

static void *allocate_or_null(struct routine routine, enum memory_kind kind, size_t size,
                              int number) {
  void *address = NULL;
  if (size == 0 || routine_result(routine, allocate(routine, kind, size, number, &address)))
    return NULL;
  return address;
}

static bool find_block(const struct device *device, const void *address, enum memory_kind *kind,
                       size_t *size) {
  for (; device->state == DEVICE_STARTED && *kind <= MEMORY_MANAGED; ++*kind)
    if (pool_find(device->pools[*kind], address, size) ||
        sanitizer_find(device, *kind, address, size))
      return true;
  return false;
}

// Memory that all devices can use goes back to the one that gave it: libomp's omp_free names the
// default device of the moment. Null if it is no such memory.
static struct device *find_owner(const void *address, enum memory_kind *kind, size_t *size) {
  for (int number = 0; device_at(number) && !process_is_forked(); number++) {
    *kind = MEMORY_COHERENT;
    if (find_block(device_at(number), address, kind, size))
      return device_at(number);
  }
  return NULL;
}

// Any of the routines frees memory of any kind, as programs expect from LLVM's.
static enum status release(struct routine routine, void *address, int number) {
  struct device *device;
  if (!address)
    return STATUS_OK;
  TRY(device_for_routine(number, &device));
  enum memory_kind kind = 0;
  size_t size;
  if (!device || !find_block(device, address, &kind, &size)) {
    if (device)
      refuse_double_free(device, address, routine.name);
    struct device *owner = find_owner(address, &kind, &size);
    if (!owner && device)
      return fail("%p was not allocated on device %d, or has been freed already", address, number);
    device = owner;
  }
  if (!device) {
    free(address);
    return STATUS_OK;
  }
  struct observed_region *region = routine_begin(routine, device);
  struct observed_operation *operation = routine_operation(
      region, (struct data_facts){DATA_RELEASE, .device_address = address, .size = size});
  enum status status = sanitizer_release(device, address, NULL)
                           ? STATUS_OK
                           : pool_release(device->pools[kind], address);
  observe_operation_end(operation);
  routine_end(region);
  return status;
}

// NOLINTBEGIN(bugprone-macro-parentheses): it defines functions
#define ALLOCATOR(allocate_name, free_name, kind)                                                  \
  EXPORT void *allocate_name(size_t size, int device) {                                            \
    return allocate_or_null(THIS_ROUTINE, kind, size, device);                                     \
  }                                                                                                \
  EXPORT void free_name(void *address, int device) {                                               \
    routine_result(THIS_ROUTINE, release(THIS_ROUTINE, address, device));                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

// Under unified_shared_memory the host may use any address, and so what omp_target_alloc returns.
ALLOCATOR(omp_target_alloc, omp_target_free,
          unified_memory_is_required() ? MEMORY_MANAGED : MEMORY_DEVICE)
ALLOCATOR(llvm_omp_target_alloc_device, llvm_omp_target_free_device, MEMORY_DEVICE)
ALLOCATOR(llvm_omp_target_alloc_host, llvm_omp_target_free_host, MEMORY_COHERENT)
ALLOCATOR(llvm_omp_target_alloc_shared, llvm_omp_target_free_shared, MEMORY_MANAGED)

// Only a kernel has dynamic LDS.
EXPORT void *llvm_omp_target_dynamic_shared_alloc(void) { return NULL; }

EXPORT void *llvm_omp_target_lock_mem(void *address, size_t size, int number) {
  struct device *device;
  void *alias = address;
  enum status status = device_for_routine(number, &device);
  if (status == STATUS_OK && device)
    status = device->plugin->pin(device->handle, address, size, &alias);
  return routine_result(THIS_ROUTINE, status) ? NULL : alias;
}

EXPORT void llvm_omp_target_unlock_mem(void *address, int number) {
  struct device *device;
  enum status status = device_for_routine(number, &device);
  if (status == STATUS_OK && device)
    status = device->plugin->unpin(device->handle, address);
  routine_result(THIS_ROUTINE, status);
}
