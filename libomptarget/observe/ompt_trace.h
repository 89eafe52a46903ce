// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OMPT's device tracing interface: hands a tool records in buffers that the tool supplies.
#ifndef OMPWAVE_OMPT_TRACE_H
#define OMPWAVE_OMPT_TRACE_H

#include "plugin.h"

#include <omp-tools.h>

// The handle for a tool, or null if there is no memory for one.
ompt_device_t *trace_add_device(int number, const struct device_properties *properties);
// Gives the tool what is still in the device's buffer.
void trace_end_device(int number);
ompt_interface_fn_t trace_lookup(const char *name);

bool trace_is_on(int number);
// For a device whose trace is on. `record->type` is the plain form of a callback.
// The record is dropped unless the tool has asked for its kind.
void trace_record(int number, const ompt_record_ompt_t *record);

#endif
