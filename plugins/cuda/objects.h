// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the NVIDIA plugin keeps behind the handles of plugin.h.
#ifndef OMPWAVE_CUDA_OBJECTS_H
#define OMPWAVE_CUDA_OBJECTS_H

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

#endif
