// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The hooks through which the runtime tells what it does: to LIBOMPTARGET_INFO, the kernel trace,
// the profile, OMPWAVE_STATS and an OMPT tool.
//
// A construct or an API routine asks `observed()` once. If nobody listens its region is null, and
// it calls none of the hooks that take one. No hook may be called with a lock held that an OpenMP
// routine takes, since a tool may call those; the mapping hooks only print, and are exempt.
#ifndef OMPWAVE_OBSERVER_H
#define OMPWAVE_OBSERVER_H

#include "observe/events.h"

#include <stdatomic.h>

// Reads the settings and connects to an OMPT tool. Call before any other hook; only the first call
// does anything. `observer_stop` follows the last observe_device_end.
void observer_start(void);
void observer_stop(void);

extern atomic_bool observer_has_listeners;
static inline bool observed(void) {
  return __builtin_expect(atomic_load_explicit(&observer_has_listeners, memory_order_relaxed), 0);
}

// Whether one of the listeners is an OMPT tool.
bool observed_by_tool(void);

// These four are called whether or not anybody listens. `properties` lasts until the device ends.
void observe_device_start(int device, const struct device_properties *properties);
void observe_device_end(int device);
void observe_image_load(int device, struct image_bytes image);
void observe_image_unload(int device, struct image_bytes image);

// These are in records.h, for the listeners alone.
struct observed_region;
struct observed_operation;

// A region ends, on any thread, after its queue has been waited for: the times of its operations
// are read then.
struct observed_region *observe_region_begin(const struct region_facts *facts);
void observe_region_end(struct observed_region *region);

// Begin and end enclose the call that does or queues the work. Hand `operation_times` to that call.
// The last three functions accept a null operation, so only the begin needs a test.
struct observed_operation *observe_data_begin(struct observed_region *region,
                                              const struct data_facts *facts);
struct observed_operation *observe_launch_begin(struct observed_region *region,
                                                const struct launch_facts *facts);
struct work_times *operation_times(struct observed_operation *operation);
void observe_operation_end(struct observed_operation *operation);
void observe_allocation_end(struct observed_operation *operation, const void *device_address);

// Small variables that travel in one copy are each reported as an operation, whose own times go
// unused. They take the times of that copy, to which the caller hands what this returns.
struct work_times *combined_copy_times(struct observed_region *region, enum data_kind direction);

void observe_mapping(struct observed_region *region, enum mapping_event event,
                     const struct mapping_facts *facts);
// Call before a construct's region ends, also when it fails. If it returns true, report each of the
// device's mappings as MAPPING_LISTED.
bool observe_table_begin(struct observed_region *region);

#endif
