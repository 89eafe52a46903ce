// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Queues, events and timers. plugin.h describes the functions of the table.
#ifndef OMPWAVE_CUDA_QUEUE_H
#define OMPWAVE_CUDA_QUEUE_H

#include "objects.h"

enum status cuda_create_queue(struct plugin_device *device, struct plugin_queue **queue);
void cuda_destroy_queue(struct plugin_queue *queue);
enum status cuda_wait_queue(struct plugin_queue *queue);
enum status cuda_native_handles(struct plugin_queue *queue, struct native_handles *handles);
enum status cuda_create_event(struct plugin_device *device, struct plugin_event **event);
void cuda_destroy_event(struct plugin_event *event);
enum status cuda_record_event(struct plugin_queue *queue, struct plugin_event *event);
enum status cuda_follow_event(struct plugin_queue *queue, struct plugin_event *event);
enum status cuda_wait_event(struct plugin_event *event);
// These go around work whose times are wanted.
enum status start_timer(struct plugin_queue *queue);
enum status stop_timer(struct plugin_queue *queue, struct work_times *times);

#endif
