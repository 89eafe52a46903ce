// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lists the devices and their properties, or says why there are none.
#include "amdgpu/table.h"
#include "cuda/table.h"
#include "info.h"

#include <stdio.h>
#include <string.h>

void discover_drivers(struct driver drivers[PLUGIN_COUNT]) {
  drivers[0] = (struct driver){.plugin = &amdgpu_plugin};
  drivers[1] = (struct driver){.plugin = &cuda_plugin};
  for (struct driver *driver = drivers; driver < drivers + PLUGIN_COUNT; driver++)
    if (driver->plugin->discover(&driver->device_count) != STATUS_OK)
      driver->absence = strdup(failure_message());
}

void explain_no_device(const struct driver drivers[PLUGIN_COUNT]) {
  for (int i = 0; i < PLUGIN_COUNT; i++)
    if (drivers[i].absence)
      printf("  %s: %s\n", drivers[i].plugin->name, drivers[i].absence);
  puts("  Without a GPU, use the simulator: for example, OMPWAVE_SIM=gfx90a.");
}

static void print_device(int number, const struct plugin *plugin,
                         const struct device_properties *device) {
  printf("device %d: %s\n", number, device->name);
  printf("  plugin                 %s\n", plugin->name);
  printf("  target                 %s\n", device->target);
  printf("  compute units          %u\n", device->compute_units);
  printf("  wave size              %u\n", device->wave_size);
  printf("  threads                %u in a team, %u on a compute unit\n",
         device->max_threads_per_team, device->max_threads_per_unit);
  printf("  teams in a launch      %u\n", device->max_teams);
  printf("  LDS for a team         %u KiB\n", device->lds_per_team >> 10);
  printf("  memory                 %lu MiB%s\n", device->memory_size >> 20,
         device->is_apu ? ", shared with the host (APU)" : "");
  printf("  omp_get_wtime ticks    %g MHz\n", (double)device->clock_frequency / 1e6);
  if (device->reaches_host_memory)
    printf("  unified shared memory  yes\n");
  else
    printf("  unified shared memory  no: %s\n", device->host_memory_advice);
}

enum verdict print_devices(const struct driver drivers[PLUGIN_COUNT]) {
  int number = 0;
  for (const struct driver *driver = drivers; driver < drivers + PLUGIN_COUNT; driver++)
    for (int i = 0; i < driver->device_count; i++)
      print_device(number++, driver->plugin, driver->plugin->properties(i));
  if (number > 0)
    return VERDICT_YES;
  puts("There is no device.");
  explain_no_device(drivers);
  return VERDICT_NO;
}
