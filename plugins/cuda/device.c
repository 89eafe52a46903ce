// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lists and opens NVIDIA GPUs, and turns the driver's sticky errors into `on_fault` calls.
#include "device.h"

#include "common/driver.h"
#include "ompwave/grid_values.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

enum { GLOBALTIMER_HZ = 1000000000 };

static struct plugin_device *devices;

_Thread_local const struct plugin_device *entered_device;

CUresult enter_context(struct plugin_device *device) {
  CUresult result = cuda.cuCtxSetCurrent(device->context);
  entered_device = result == CUDA_SUCCESS ? device : NULL;
  return result;
}

enum status device_failure(struct plugin_device *device, CUresult result, const char *function) {
  struct device_fault fault = {.cause = libcuda_fault_cause(result)};
  if (!fault.cause)
    return libcuda_check(result, function);
  pthread_mutex_lock(&device->lock);
  for (const struct plugin_queue *queue = device->queues; queue; queue = queue->next)
    for (int i = 0; i < MAX_FAULT_SUSPECTS; i++) {
      const struct plugin_kernel *kernel = queue->unconfirmed[i];
      if (kernel)
        add_fault_suspect(&fault, kernel);
    }
  pthread_mutex_unlock(&device->lock);
  device->options.on_fault(device->options.context, &fault);
  return fail_with(STATUS_DEVICE_FAULT, "%s", fault.cause);
}

static enum status read_attributes(struct plugin_device *device) {
  struct device_properties *properties = &device->properties;
  uint32_t major = 0, minor = 0, integrated = 0, pageable = 0;
  const struct {
    CUdevice_attribute attribute;
    uint32_t *value;
  } queries[] = {
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor},
      {CU_DEVICE_ATTRIBUTE_INTEGRATED, &integrated},
      {CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, &pageable},
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &properties->compute_units},
      {CU_DEVICE_ATTRIBUTE_WARP_SIZE, &properties->wave_size},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, &properties->max_threads_per_team},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, &properties->max_threads_per_unit},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, &properties->max_teams},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, &properties->lds_per_team},
  };
  for (size_t i = 0; i < COUNT_OF(queries); i++)
    TRY(libcuda_check(
        cuda.cuDeviceGetAttribute((int *)queries[i].value, queries[i].attribute, device->handle),
        "cuDeviceGetAttribute"));
  snprintf(properties->target, sizeof properties->target, "sm_%u%u", major, minor);
  properties->max_threads_per_team = MIN(properties->max_threads_per_team, MAX_THREADS_PER_TEAM);
  properties->is_apu = integrated;
  properties->reaches_host_memory = pageable;
  return STATUS_OK;
}

static enum status describe_device(struct plugin_device *device, int index) {
  struct device_properties *properties = &device->properties;
  size_t memory_size = 0;
  TRY(libcuda_check(cuda.cuDeviceGet(&device->handle, index), "cuDeviceGet"));
  TRY(libcuda_check(cuda.cuDeviceGetName(properties->name, sizeof properties->name, device->handle),
                    "cuDeviceGetName"));
  TRY(libcuda_check(cuda.cuDeviceTotalMem(&memory_size, device->handle), "cuDeviceTotalMem"));
  properties->memory_size = memory_size;
  properties->clock_frequency = GLOBALTIMER_HZ;
  properties->host_memory_advice =
      "NVIDIA's driver gives this GPU no access to pageable memory (HMM or ATS), so map the data "
      "instead";
  pthread_mutex_init(&device->lock, NULL);
  return read_attributes(device);
}

enum status cuda_discover(int *device_count) {
  int count = *device_count = 0;
  TRY(libcuda_open());
  TRY(libcuda_check(cuda.cuDeviceGetCount(&count), "cuDeviceGetCount"));
  if (count <= 0)
    return fail("NVIDIA's driver lists no GPU");
  devices = calloc((size_t)count, sizeof *devices);
  if (!devices)
    return out_of_host_memory();
  for (int i = 0; i < count; i++)
    TRY(describe_device(&devices[i], i));
  *device_count = count;
  return STATUS_OK;
}

const struct device_properties *cuda_properties(int index) { return &devices[index].properties; }

enum status cuda_open_device(int index, const struct device_options *options,
                             struct plugin_device **device) {
  struct plugin_device *opened = &devices[index];
  opened->options = *options;
  TRY(libcuda_check(cuda.cuDevicePrimaryCtxRetain(&opened->context, opened->handle),
                    "cuDevicePrimaryCtxRetain"));
  *device = opened;
  return STATUS_OK;
}

void cuda_close_device(struct plugin_device *device) {
  cuda.cuDevicePrimaryCtxRelease(device->handle);
}
