// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The routines that count, name and start devices. libomp calls the first ones while it starts, so
// those never call it back.
#include "entry/routine.h"
#include "support/clang_abi.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char host_uid[] = "host";

EXPORT int __tgt_get_num_devices(void) { return device_count(); }

EXPORT int omp_get_num_devices(void) { return device_count(); }

EXPORT int omp_get_initial_device(void) { return device_count(); }

EXPORT int omp_get_device_num(void) { return device_count(); }

EXPORT const char *omp_get_uid_from_device(int number) {
  if (number == device_count() || number == INITIAL_DEVICE)
    return host_uid;
  return device_at(number) ? device_at(number)->uid : NULL;
}

EXPORT int omp_get_device_from_uid(const char *uid) {
  for (int number = 0; uid && number <= device_count(); number++)
    if (strcmp(uid, omp_get_uid_from_device(number)) == 0)
      return number;
  return INVALID_DEVICE;
}

EXPORT void __tgt_init_all_rtls(void) {
  for (int number = 0; number < device_count(); number++)
    device_for_construct(number, NULL);
}

// For a program without offload code. The runtime starts at first use and lasts until exit, so
// these have nothing to do.
EXPORT void __tgt_rtl_init(void) {}

EXPORT void __tgt_rtl_deinit(void) {}

EXPORT int __tgt_print_device_info(int64_t number) {
  if (number < 0 || number >= device_count())
    return false;
  const struct device_properties *device = device_at((int)number)->properties;
  printf("device %" PRId64 ": %s (%s), %" PRIu32 " compute units, %" PRIu32
         " lanes in a wave, %" PRIu64 " MiB\n",
         number, device->name, device->target, device->compute_units, device->wave_size,
         device->memory_size >> 20);
  return true;
}

// The host has no memory for a dyn_groupprivate clause. libomp has these only from LLVM 23 on.
EXPORT void *omp_get_dyn_gprivate_ptr(size_t offset, int group) {
  (void)offset, (void)group;
  return NULL;
}

EXPORT void *omp_get_dyn_gprivate_nofb_ptr(size_t offset, int group) {
  return omp_get_dyn_gprivate_ptr(offset, group);
}

EXPORT size_t omp_get_dyn_gprivate_size(int group) {
  (void)group;
  return 0;
}

EXPORT uintptr_t omp_get_dyn_gprivate_memspace(int group) {
  return omp_get_dyn_gprivate_size(group); // omp_null_mem_space
}

EXPORT size_t omp_get_gprivate_limit(int number, int group) {
  enum { CONTENTION_GROUP };
  const struct device *device = number >= 0 && number < device_count() ? device_at(number) : NULL;
  return device && group == CONTENTION_GROUP ? device->properties->lds_per_team : 0;
}
