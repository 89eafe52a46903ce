// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Calls into the client: signal handlers, queue errors and memory faults. As in ROCr, one thread
// makes them all, one at a time.
#ifndef SIMULATOR_CALLBACKS_H
#define SIMULATOR_CALLBACKS_H

#include "hsa/signal_objects.h"
#include "machine/machine.h"

typedef void (*queue_error_callback)(hsa_status_t status, hsa_queue_t *source, void *data);

void callbacks_add_signal_handler(signal_object *signal, hsa_signal_condition_t condition,
                                  hsa_signal_value_t compare, hsa_amd_signal_handler handler,
                                  void *argument);
void callbacks_forget_signal(const signal_object *signal);
void callbacks_add_function(void (*function)(void *), void *argument);
void callbacks_add_system_handler(hsa_amd_system_event_callback_t handler, void *data);
void callbacks_forget_system_handlers(void);

// Both abort the process if the client has no callback that takes the error.
void callbacks_raise_queue_error(queue_error_callback callback, hsa_status_t status,
                                 hsa_queue_t *source, void *data);
void callbacks_raise_memory_fault(const agent *gpu, uint64_t page, uint32_t reasons);

#endif
