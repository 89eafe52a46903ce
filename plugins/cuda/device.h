// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lists and opens NVIDIA GPUs, and calls the driver on behalf of one. plugin.h describes the
// functions of the table.
#ifndef OMPWAVE_CUDA_DEVICE_H
#define OMPWAVE_CUDA_DEVICE_H

#include "objects.h"

enum status cuda_discover(int *device_count);
const struct device_properties *cuda_properties(int index);
enum status cuda_open_device(int index, const struct device_options *options,
                             struct plugin_device **device);
void cuda_close_device(struct plugin_device *device);

// A fault is reported through `on_fault`; any other failure leaves a message.
enum status device_failure(struct plugin_device *device, CUresult result, const char *function);

static inline enum status device_check(struct plugin_device *device, CUresult result,
                                       const char *function) {
  return result == CUDA_SUCCESS ? STATUS_OK : device_failure(device, result, function);
}

// Makes the device's context this thread's current one.
CUresult enter_context(struct plugin_device *device);
extern _Thread_local const struct plugin_device *entered_device;

// For a function that acts on the current context.
#define CUDA_CALL(device, name, ...)                                                               \
  __extension__({                                                                                  \
    CUresult cuda_result = enter_context(device);                                                  \
    device_check(device, cuda_result ? cuda_result : cuda.name(__VA_ARGS__), #name);               \
  })

// For a function that is given a stream or an event, at the cost of no other driver call. If other
// code has changed this thread's context, such a function works all the same or refuses its handle.
#define CUDA_RESULT(device, name, ...)                                                             \
  __extension__({                                                                                  \
    CUresult cuda_result =                                                                         \
        entered_device == (device) ? cuda.name(__VA_ARGS__) : CUDA_ERROR_INVALID_CONTEXT;          \
    if ((cuda_result == CUDA_ERROR_INVALID_CONTEXT || cuda_result == CUDA_ERROR_INVALID_HANDLE) && \
        enter_context(device) == CUDA_SUCCESS)                                                     \
      cuda_result = cuda.name(__VA_ARGS__);                                                        \
    cuda_result;                                                                                   \
  })
#define CUDA_QUEUE_CALL(device, name, ...)                                                         \
  device_check(device, CUDA_RESULT(device, name, __VA_ARGS__), #name)

#endif
