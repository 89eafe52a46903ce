// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Opens and closes devices, and turns ROCr's reports of faults into `on_fault` calls. ROCr makes
// those reports on a thread of its own.
#include "device.h"

#include "dispatch.h"
#include "scratch.h"
#include "work.h"

// Never freed, because ROCr has no way to take an event handler back.
static struct plugin_device devices[MAX_GPUS];
static _Atomic bool is_open[MAX_GPUS];

static void report(const struct plugin_device *device, const hsa_queue_t *queue,
                   struct device_fault *fault) {
  find_running_kernels(device, queue, fault);
  device->options.on_fault(device->options.context, fault);
}

static const char *queue_error_cause(hsa_status_t status) {
  switch ((int)status) {
  case HSA_STATUS_ERROR_EXCEPTION:
    return "trap";
  case HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION:
    return "illegal instruction";
  case HSA_STATUS_ERROR_MEMORY_FAULT:
    return "memory access fault";
  case HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION:
    return "memory aperture violation (a wild pointer, or an overrun of LDS or of the stack, which "
           "LIBOMPTARGET_STACK_SIZE enlarges)";
  case HSA_STATUS_ERROR_OUT_OF_RESOURCES:
    return scratch_is_kept()
               ? "lack of device memory for the threads' stacks (see LIBOMPTARGET_STACK_SIZE, or "
                 "set HSA_NO_SCRATCH_RECLAIM=0)"
               : "lack of device memory for the threads' stacks (see LIBOMPTARGET_STACK_SIZE)";
  case HSA_STATUS_ERROR_INVALID_ALLOCATION:
    return "request for more LDS than a compute unit has";
  case ROCR_STATUS_ERROR_OUT_OF_REGISTERS:
    return "request for more registers than a compute unit has";
  case HSA_STATUS_ERROR: // waves that cannot be preempted, or a fault of the chip
    return "hang or hardware error";
  default:
    return rocr_status_text(status);
  }
}

static void on_queue_error(hsa_status_t status, hsa_queue_t *queue, void *device) {
  report(device, queue, &(struct device_fault){.cause = queue_error_cause(status)});
}

static const char *memory_fault_cause(uint32_t reasons) {
  if (reasons & (HSA_AMD_MEMORY_FAULT_DRAMECC | HSA_AMD_MEMORY_FAULT_SRAMECC))
    return "uncorrectable memory error (ECC)";
  if (reasons & (uint32_t)HSA_AMD_MEMORY_FAULT_HANG)
    return "GPU hang";
  if (reasons & HSA_AMD_MEMORY_FAULT_READ_ONLY)
    return "memory access fault (a write to read-only memory)";
  if (reasons & HSA_AMD_MEMORY_FAULT_NX)
    return "memory access fault (a call through a bad function pointer)";
  return "memory access fault";
}

// An error leaves the event to ROCr, which prints it and aborts.
static hsa_status_t on_system_event(const hsa_amd_event_t *event, void *unused) {
  (void)unused;
  struct device_fault fault = {.cause = "GPU reset"};
  if (event->event_type == HSA_AMD_GPU_MEMORY_FAULT_EVENT) {
    fault.cause = memory_fault_cause(event->memory_fault.fault_reason_mask);
    fault.has_address = true;
    fault.address = event->memory_fault.virtual_address;
  } else if ((int)event->event_type != ROCR_GPU_HW_EXCEPTION_EVENT) {
    return HSA_STATUS_ERROR;
  }
  // Both kinds of event start with their agent.
  for (int i = 0; i < agents.gpu_count; i++)
    if (is_open[i] && agents.gpus[i].agent.handle == event->memory_fault.agent.handle)
      report(&devices[i], NULL, &fault);
  return HSA_STATUS_ERROR;
}

enum status amdgpu_discover(int *device_count) {
  *device_count = 0;
  TRY(discover_agents());
  TRY(HSA(amd_register_system_event_handler, on_system_event, NULL));
  *device_count = agents.gpu_count;
  return STATUS_OK;
}

const struct device_properties *amdgpu_properties(int index) {
  return &agents.gpus[index].properties;
}

enum status amdgpu_open_device(int index, const struct device_options *options,
                               struct plugin_device **device) {
  struct plugin_device *opened = &devices[index];
  opened->gpu = &agents.gpus[index];
  opened->options = *options;
  TRY(check_stack_size(opened));
  TRY(hardware_queues_open(&opened->hardware, opened->gpu, on_queue_error, opened));
  is_open[index] = true;
  *device = opened;
  return STATUS_OK;
}

void amdgpu_close_device(struct plugin_device *device) {
  is_open[device - devices] = false;
  hardware_queues_close(&device->hardware);
}
