// The NVIDIA plugin's devices, kernels and queues, and the functions of its table, which plugin.h
// describes.
#ifndef OMPWAVE_CUDA_PLUGIN_H
#define OMPWAVE_CUDA_PLUGIN_H

#include "libcuda.h"
#include "plugin.h"

#include <pthread.h>

struct plugin_device {
  CUdevice handle;
  CUcontext context; // the primary one, which CUDA's libraries use too
  struct device_properties properties;
  struct device_options options;
  _Atomic uint64_t peers_tried; // a bit for each ordinal
  pthread_mutex_t lock;
  struct plugin_queue *queues; // guarded by `lock`
};

struct plugin_kernel {
  struct plugin_device *device;
  CUfunction function;
  _Atomic uint32_t allowed_dynamic_lds; // only raised, under the device's lock
  _Atomic uint64_t last_occupancy;      // the last answer of `resident_teams`, with its question
};

struct plugin_queue {
  struct plugin_device *device;
  CUstream stream;
  struct plugin_queue *next;
  // The kernels launched since the queue was last seen idle, up to the first null. The driver does
  // not say which kernel faulted, and the thread that hears of it may be any.
  const struct plugin_kernel *_Atomic unconfirmed[MAX_FAULT_SUSPECTS];
  // The events around the work whose times are wanted. Those past `timer_count` wait to be reused.
  struct timer {
    CUevent start, end;
    struct work_times *times;
  } *timers;
  size_t timer_count, timer_capacity;
  CUevent anchor; // ties those events to the host's clock
};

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

// device.c
enum status cuda_discover(int *device_count);
const struct device_properties *cuda_properties(int index);
enum status cuda_open_device(int index, const struct device_options *options,
                             struct plugin_device **device);
void cuda_close_device(struct plugin_device *device);

// image.c
enum status cuda_load_image(struct plugin_device *device, struct image_bytes bytes,
                            struct plugin_image **image);
enum status cuda_run_constructors(struct plugin_image *image, struct plugin_queue *queue);
enum status cuda_run_destructors(struct plugin_image *image, struct plugin_queue *queue);
void cuda_unload_image(struct plugin_image *image);
enum status cuda_find_global(struct plugin_image *image, const char *name, void **address,
                             size_t *size);
enum status cuda_find_kernel(struct plugin_image *image, const char *name,
                             struct plugin_kernel **kernel, struct kernel_resources *resources);

// memory.c
enum status cuda_allocate(struct plugin_device *device, enum memory_kind kind, size_t size,
                          void **address);
enum status cuda_release(struct plugin_device *device, enum memory_kind kind, void *address);
enum status cuda_pin(struct plugin_device *device, void *address, size_t size, void **alias);
enum status cuda_unpin(struct plugin_device *device, void *address);
void *cuda_pinned_alias(struct plugin_device *device, const void *address, size_t size);
enum status cuda_copy(struct plugin_queue *queue, void *to, const void *from, size_t size,
                      struct work_times *times);
enum status cuda_copy_between(struct plugin_queue *queue, struct plugin_device *target, void *to,
                              const void *from, size_t size, struct work_times *times);
bool cuda_can_reach(struct plugin_device *device, struct plugin_device *target);
enum status cuda_fill(struct plugin_queue *queue, void *to, uint8_t value, size_t size);

// queue.c
enum status cuda_create_queue(struct plugin_device *device, struct plugin_queue **queue);
void cuda_destroy_queue(struct plugin_queue *queue);
enum status cuda_wait_queue(struct plugin_queue *queue);
enum status cuda_poll_queue(struct plugin_queue *queue, bool *idle);
void cuda_native_handles(struct plugin_queue *queue, struct native_handles *handles);
enum status cuda_create_event(struct plugin_device *device, struct plugin_event **event);
void cuda_destroy_event(struct plugin_event *event);
enum status cuda_record_event(struct plugin_queue *queue, struct plugin_event *event);
enum status cuda_follow_event(struct plugin_queue *queue, struct plugin_event *event);
enum status cuda_wait_event(struct plugin_event *event);
// These go around work whose times are wanted.
enum status start_timer(struct plugin_queue *queue);
enum status stop_timer(struct plugin_queue *queue, struct work_times *times);

// launch.c
uint32_t cuda_resident_teams(struct plugin_kernel *kernel, uint32_t threads, uint32_t dynamic_lds);
enum status cuda_launch(struct plugin_queue *queue, const struct launch *launch,
                        struct work_times *times);

#endif
