// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Turns a launch into a kernarg block and an AQL dispatch packet, and estimates occupancy.
#include "dispatch.h"

#include "ompwave/implicit_arguments.h"
#include "ompwave/kernel_abi.h"
#include "queue.h"
#include "scratch.h"
#include "target_id.h"

#include <string.h>
#include <sys/param.h>

enum {
  MAX_SCRATCH_PER_WAVE = 8387584, // what COMPUTE_TMPRING_SIZE.WAVESIZE can hold
  VECTOR_REGISTER_GRANULE = 8,
  MAX_BARRIERS_PER_UNIT = 16, // each team of more than one wave takes one
};

static uint64_t max_scratch(const struct plugin_device *device) {
  return MAX_SCRATCH_PER_WAVE / device->gpu->properties.wave_size;
}

enum status check_stack_size(const struct plugin_device *device) {
  if (device->options.stack_size <= max_scratch(device))
    return STATUS_OK;
  return fail("LIBOMPTARGET_STACK_SIZE is %lu bytes, but a thread on %s can have at most %lu",
              device->options.stack_size, device->gpu->properties.target, max_scratch(device));
}

// A dynamic stack gets as much as there is room for.
static uint32_t scratch_size(const struct plugin_kernel *kernel) {
  const struct plugin_device *device = kernel->device;
  return (uint32_t)MIN(scratch_for(&kernel->metadata->resources, device->options.stack_size),
                       max_scratch(device));
}

uint32_t amdgpu_resident_teams(struct plugin_kernel *kernel, uint32_t threads,
                               uint32_t dynamic_lds) {
  const struct gpu *gpu = kernel->device->gpu;
  const struct device_properties *device = &gpu->properties;
  const struct kernel_resources *resources = &kernel->metadata->resources;
  uint32_t registers = roundup(MAX(resources->vector_registers, 1), VECTOR_REGISTER_GRANULE);
  uint32_t waves = MIN(device->max_threads_per_unit / device->wave_size,
                       target_vector_registers(device->target) / registers * gpu->simds_per_unit);
  uint32_t waves_per_team = howmany(MAX(threads, 1), device->wave_size);
  uint32_t teams = waves / waves_per_team;
  if (waves_per_team > 1)
    teams = MIN(teams, MAX_BARRIERS_PER_UNIT);
  uint64_t lds = (uint64_t)resources->lds_bytes + dynamic_lds;
  if (lds)
    teams = (uint32_t)MIN(teams, device->lds_per_team / lds);
  return MAX(teams, 1);
}

static enum status check_grid(const struct launch *launch, uint32_t max_threads) {
  uint64_t threads = 1;
  for (int i = 0; i < 3; i++) {
    uint64_t extent = (uint64_t)launch->teams[i] * launch->threads[i];
    if (extent == 0 || extent > UINT32_MAX)
      return fail("%u teams of %u threads are no grid: one dimension holds 1 to %u threads",
                  launch->teams[i], launch->threads[i], UINT32_MAX);
    threads *= launch->threads[i];
    if (threads > max_threads)
      return fail("a team of %u x %u x %u threads is more than the kernel's limit of %u",
                  launch->threads[0], launch->threads[1], launch->threads[2], max_threads);
  }
  return STATUS_OK;
}

// The packet processor checks little, and a packet that it refuses costs the whole queue.
static enum status check_launch(const struct launch *launch) {
  const struct kernel_metadata *kernel = launch->kernel->metadata;
  const struct plugin_device *device = launch->kernel->device;
  const struct device_properties *limits = &device->gpu->properties;
  if (launch->argument_count != kernel->argument_count ||
      roundup(kernel->argument_bytes, sizeof(uint64_t)) !=
          kernel->argument_count * sizeof(uint64_t))
    return fail("the kernel takes %u arguments in %u bytes, but the program passes %u of 8 bytes",
                kernel->argument_count, kernel->argument_bytes, launch->argument_count);
  if (kernel->kernarg_size > MAX_KERNARG_BYTES)
    return fail("the kernel's arguments take %u bytes, and the limit is %d", kernel->kernarg_size,
                MAX_KERNARG_BYTES);
  if ((uint64_t)kernel->resources.lds_bytes + launch->dynamic_lds > limits->lds_per_team)
    return fail("the kernel needs %u bytes of LDS and %u more of dynamic LDS, but a team has %u",
                kernel->resources.lds_bytes, launch->dynamic_lds, limits->lds_per_team);
  if (kernel->resources.scratch_bytes > max_scratch(device))
    return fail("the kernel needs %u bytes of stack, but a thread can have at most %lu",
                kernel->resources.scratch_bytes, max_scratch(device));
  return check_grid(launch, MIN(kernel->resources.max_threads, limits->max_threads_per_team));
}

static uint16_t grid_dimensions(const struct launch *launch) {
  uint16_t count = 3;
  while (count > 1 && launch->teams[count - 1] == 1 && launch->threads[count - 1] == 1)
    count--;
  return count;
}

static void write_arguments(unsigned char *kernarg, size_t size, const struct launch *launch) {
  bool thread_per_wave = launch->kernel->metadata->resources.thread_per_wave;
  struct implicit_arguments implicit = {.grid_dimensions = grid_dimensions(launch),
                                        .thread_mapping = thread_per_wave ? THREAD_MAPPING_WAVES
                                                                          : THREAD_MAPPING_LANES,
                                        .dynamic_lds_size = launch->dynamic_lds};
  for (int i = 0; i < 3; i++) {
    implicit.block_count[i] = launch->teams[i];
    implicit.group_size[i] = (uint16_t)launch->threads[i];
  }
  size_t explicit_size = launch->argument_count * sizeof(uint64_t);
  if (explicit_size)
    memcpy(kernarg, launch->arguments, explicit_size);
  if (size > explicit_size)
    memcpy(kernarg + explicit_size, &implicit, MIN(size - explicit_size, sizeof implicit));
}

enum status amdgpu_launch(struct plugin_queue *queue, const struct launch *launch,
                          struct work_times *times) {
  TRY(check_launch(launch));
  const struct plugin_kernel *kernel = launch->kernel;
  size_t kernarg_size = roundup(kernel->metadata->kernarg_size, sizeof(uint64_t));
  void *kernarg = NULL;
  TRY(make_room(queue, kernarg_size, &kernarg));
  write_arguments(kernarg, kernarg_size, launch);
  // Both fences have system scope: the host or a copy engine may have written what the kernel
  // reads, and either may be the next to read what it writes.
  hsa_kernel_dispatch_packet_t packet = {
      .header = packet_header(HSA_PACKET_TYPE_KERNEL_DISPATCH, HSA_FENCE_SCOPE_SYSTEM),
      .setup = (uint16_t)(grid_dimensions(launch) << HSA_KERNEL_DISPATCH_PACKET_SETUP_DIMENSIONS),
      .workgroup_size_x = (uint16_t)launch->threads[0],
      .workgroup_size_y = (uint16_t)launch->threads[1],
      .workgroup_size_z = (uint16_t)launch->threads[2],
      .grid_size_x = launch->teams[0] * launch->threads[0],
      .grid_size_y = launch->teams[1] * launch->threads[1],
      .grid_size_z = launch->teams[2] * launch->threads[2],
      .private_segment_size = scratch_size(kernel),
      .group_segment_size = kernel->metadata->resources.lds_bytes + launch->dynamic_lds,
      .kernel_object = kernel->descriptor,
      .kernarg_address = kernarg,
  };
  struct work_plan plan = {.device = queue->device, .kernel = kernel, .times = times};
  if (packet.private_segment_size && queue->device->keeps_scratch_on_one_queue)
    move_to_first_hardware_queue(queue);
  return submit_packet(queue, (union packet){.dispatch = packet}, plan);
}
