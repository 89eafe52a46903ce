// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A device's queues. A thread borrows one for a construct or a routine, and with it the buffers
// that a launch needs, so that a warm region allocates nothing.
#ifndef OMPWAVE_QUEUE_H
#define OMPWAVE_QUEUE_H

#include "device/device.h"
#include "ompwave/kernel_abi.h"

enum { LARGEST_KEPT_REDUCTION_BUFFER = 64 << 20 };

struct queue {
  struct device *device;
  struct plugin_queue *handle;
  struct transfer *transfer;
  bool has_work;   // set it after queuing work through `handle`, or queue_wait does nothing
  bool has_kernel; // among that work

  struct plugin_event *arrival; // follows the copies that fill the borrower's new mappings
  struct arena *arena;          // null until a region needs one
  void *launch_environment;     // on the device, followed by the reduction buffer
  size_t reduction_capacity;
  struct group_memory group_memory; // as the launch environment has it

  // For the report of a fault: the last kernel until it has been waited for, and who launched it.
  const struct plugin_kernel *_Atomic last_kernel;
  _Atomic pthread_t launcher;

  struct queue *next_idle; // guarded by the device's queues_lock
  struct queue *next;      // of all the device's queues
};

// The device has been started. The queue is idle when it is borrowed and when it is returned.
enum status queue_borrow(struct device *device, struct queue **queue);
void queue_return(struct queue *queue);

// Each gives launch environments, with their reduction buffers, back to the pool: that of a queue
// with no work, and those of the queues that nobody has borrowed.
void queue_drop_launch_environment(struct queue *queue);
void queues_trim(struct device *device);

// Call before a launch.
static inline void queue_note_kernel(struct queue *queue, const struct plugin_kernel *kernel) {
  queue->has_work = queue->has_kernel = true;
  atomic_store_explicit(&queue->launcher, pthread_self(), memory_order_relaxed);
  atomic_store_explicit(&queue->last_kernel, kernel, memory_order_release);
}

// Waits for the queue's work and prints what its kernels printed.
enum status queue_wait(struct queue *queue);

// Copies for any host memory, complete after queue_wait. `times` may be null.
enum status queue_copy_to_device(struct queue *queue, void *to, const void *from, size_t size,
                                 struct work_times *times);
enum status queue_copy_to_host(struct queue *queue, void *to, const void *from, size_t size,
                               struct work_times *times);

#endif
