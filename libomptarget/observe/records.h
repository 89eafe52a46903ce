// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the observer records of a region, and hands to each listener.
#ifndef OMPWAVE_RECORDS_H
#define OMPWAVE_RECORDS_H

#include "observe/events.h"

#include <omp-tools.h>
#include <sys/queue.h>

// All times are nanoseconds of CLOCK_MONOTONIC.
struct observed_operation {
  struct observed_region *region;
  STAILQ_ENTRY(observed_operation) next;
  bool is_launch;
  struct data_facts data; // if it is no launch
  struct {
    const char *name;
    uint64_t teams, threads;
    uint32_t requested_teams;
    struct stats_row *stats;
  } kernel;
  struct work_times host_times;   // of the call that did or queued it
  struct work_times device_times; // zero unless the device timed it
  ompt_id_t id;
};

struct observed_region {
  struct region_facts facts; // the map arrays last only through observe_region_begin
  int thread;                // the kernel's id of the thread that began it
  struct work_times times;
  STAILQ_HEAD(, observed_operation) operations;
  struct work_times combined_to_device, combined_to_host;
  ompt_id_t id;
  ompt_data_t target_data, *task_data, *target_task_data;
};

static inline struct work_times best_times(const struct observed_operation *operation) {
  return operation->device_times.end ? operation->device_times : operation->host_times;
}

const char *region_name(const struct region_facts *facts);
const char *data_kind_name(enum data_kind kind);

#endif
