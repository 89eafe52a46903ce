// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the device memory routines share: finding the device, telling the observer, and failing.
#ifndef OMPWAVE_ROUTINE_H
#define OMPWAVE_ROUTINE_H

#include "entry/selection.h"
#include "observe/observer.h"
#include "support/report.h"

// One call of a routine.
struct routine {
  const char *name;
  const void *return_address;
  bool is_async;
};
#define THIS_ROUTINE ((struct routine){__func__, __builtin_return_address(0), false})

// Null if nobody listens.
static inline struct observed_region *routine_begin(struct routine routine,
                                                    const struct device *device) {
  if (!observed())
    return NULL;
  return observe_region_begin(&(struct region_facts){.kind = REGION_ROUTINE,
                                                     .nowait = routine.is_async,
                                                     .device = device->number,
                                                     .routine = routine.name,
                                                     .return_address = routine.return_address});
}

static inline struct observed_operation *routine_operation(struct observed_region *region,
                                                           struct data_facts facts) {
  return region ? observe_data_begin(region, &facts) : NULL;
}

static inline void routine_end(struct observed_region *region) {
  if (region)
    observe_region_end(region);
}

// What a routine returns: 0, or after a message that names the routine, -1.
static inline int routine_result(struct routine routine, enum status status) {
  if (status == STATUS_OK)
    return 0;
  report("%s: %s", routine.name, failure_message());
  return -1;
}

#endif
