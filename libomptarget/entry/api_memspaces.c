// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OpenMP 6.0's routines that choose a memory space or an allocator for a set of devices.
//
// libomp's allocators do not know a device: they use the default one of the moment. So any set with
// a GPU in it gets shared memory, the one resource that every GPU and the host can use.
#include "entry/routine.h"
#include "support/clang_abi.h"

#include <omp.h>

// clang 19's omp.h has no name for it.
#define NO_MEMSPACE ((omp_memspace_handle_t)0)

static const struct space {
  omp_memspace_handle_t handle;
  omp_allocator_handle_t allocator;
} spaces[] = {
    {llvm_omp_target_shared_mem_space, llvm_omp_target_shared_mem_alloc},
    {llvm_omp_target_host_mem_space, llvm_omp_target_host_mem_alloc},
    {llvm_omp_target_device_mem_space, llvm_omp_target_device_mem_alloc},
    {omp_default_mem_space, omp_default_mem_alloc},
    {omp_large_cap_mem_space, omp_large_cap_mem_alloc},
    {omp_const_mem_space, omp_const_mem_alloc},
    {omp_high_bw_mem_space, omp_high_bw_mem_alloc},
    {omp_low_lat_mem_space, omp_low_lat_mem_alloc},
};
static const struct space *const shared_space = &spaces[0];

static enum status find_space(omp_memspace_handle_t handle, const struct space **space) {
  for (*space = spaces; *space < spaces + sizeof spaces / sizeof *spaces; ++*space)
    if ((*space)->handle == handle)
      return STATUS_OK;
  return fail("%#lx is no memory space", (unsigned long)handle);
}

// Without a list, the devices are those from 0 to `count` - 1.
struct devices {
  int count;
  const int *numbers;
};

static enum status choose_space(struct devices devices, omp_memspace_handle_t handle,
                                const struct space **space) {
  TRY(find_space(handle, space));
  if (devices.count < 1)
    return fail("the list of devices is empty");
  const struct plugin *plugin = NULL;
  for (int i = 0; i < devices.count; i++) {
    struct device *device;
    TRY(device_for_routine(devices.numbers ? devices.numbers[i] : i, &device));
    if (device && plugin && device->plugin != plugin)
      return fail("no memory serves both %s and %s devices", plugin->name, device->plugin->name);
    plugin = device ? device->plugin : plugin;
  }
  if (plugin && handle != llvm_omp_target_host_mem_space)
    *space = shared_space;
  return STATUS_OK;
}

static struct space space_for(struct routine routine, struct devices devices,
                              omp_memspace_handle_t handle) {
  const struct space *space;
  return routine_result(routine, choose_space(devices, handle, &space))
             ? (struct space){NO_MEMSPACE, omp_null_allocator}
             : *space;
}

static struct devices listed(int count, const int *numbers) {
  return (struct devices){numbers ? count : 0, numbers};
}

// The host can use whatever is chosen, so naming it changes nothing.
// NOLINTBEGIN(bugprone-macro-parentheses): it defines functions
#define ROUTINES(type, suffix, field)                                                              \
  EXPORT type omp_get_devices_##suffix(int count, const int *numbers,                              \
                                       omp_memspace_handle_t handle) {                             \
    return space_for(THIS_ROUTINE, listed(count, numbers), handle).field;                          \
  }                                                                                                \
  EXPORT type omp_get_devices_and_host_##suffix(int count, const int *numbers,                     \
                                                omp_memspace_handle_t handle) {                    \
    return space_for(THIS_ROUTINE, listed(count, numbers), handle).field;                          \
  }                                                                                                \
  EXPORT type omp_get_device_##suffix(int number, omp_memspace_handle_t handle) {                  \
    return space_for(THIS_ROUTINE, listed(1, &number), handle).field;                              \
  }                                                                                                \
  EXPORT type omp_get_device_and_host_##suffix(int number, omp_memspace_handle_t handle) {         \
    return space_for(THIS_ROUTINE, listed(1, &number), handle).field;                              \
  }                                                                                                \
  EXPORT type omp_get_devices_all_##suffix(omp_memspace_handle_t handle) {                         \
    return space_for(THIS_ROUTINE, (struct devices){device_count() + 1, NULL}, handle).field;      \
  }
// NOLINTEND(bugprone-macro-parentheses)

ROUTINES(omp_memspace_handle_t, memspace, handle)
ROUTINES(omp_allocator_handle_t, allocator, allocator)

EXPORT int omp_get_memspace_num_resources(omp_memspace_handle_t handle) {
  const struct space *space;
  return routine_result(THIS_ROUTINE, find_space(handle, &space)) ? 0 : 1;
}

static enum status check_resources(omp_memspace_handle_t handle, int count, const int *resources) {
  const struct space *space;
  TRY(find_space(handle, &space));
  if (count < 0 || (count > 0 && !resources))
    return fail("there is no list of %d resources", count);
  for (int i = 0; i < count; i++)
    if (resources[i] != 0)
      return fail("there is no resource %d: a memory space has one, numbered 0", resources[i]);
  return STATUS_OK;
}

EXPORT omp_memspace_handle_t omp_get_submemspace(omp_memspace_handle_t handle, int count,
                                                 int *resources) {
  bool has_failed = routine_result(THIS_ROUTINE, check_resources(handle, count, resources));
  return has_failed || count == 0 ? NO_MEMSPACE : handle;
}
