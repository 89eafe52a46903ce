// What the observer records of a region, and the listeners to which it hands that.
#ifndef OMPWAVE_LISTENERS_H
#define OMPWAVE_LISTENERS_H

#include "observer.h"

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
  struct work_times packed_to_device, packed_to_host;
  ompt_id_t id;
  ompt_data_t target_data, *task_data, *target_task_data;
};

static inline struct work_times best_times(const struct observed_operation *operation) {
  return operation->device_times.end ? operation->device_times : operation->host_times;
}

const char *region_name(const struct region_facts *facts);
const char *data_kind_name(enum data_kind kind);

// info.c: LIBOMPTARGET_INFO and LIBOMPTARGET_KERNEL_TRACE.
void info_set_mask(uint32_t mask);
bool info_listens(void);
void info_region_begin(const struct observed_region *region);
void info_data(const struct observed_region *region, const struct data_facts *facts);
void info_launch(const struct observed_operation *operation, const struct launch_facts *facts);

// profile.c: LIBOMPTARGET_PROFILE.
void profile_open(const char *pattern);
void profile_close(void);
bool profile_listens(void);
void profile_device(int device, const struct device_properties *properties);
void profile_region(const struct observed_region *region);

// ompt_callbacks.c: the callbacks of an OMPT tool.
void tool_connect(void);
bool tool_listens(void);
void tool_device_start(int device, const struct device_properties *properties);
void tool_device_end(int device);
void tool_image_load(int device, struct image_bytes image);
void tool_image_unload(int device, struct image_bytes image);
void tool_region_begin(struct observed_region *region);
void tool_region_end(struct observed_region *region);
void tool_operation(struct observed_operation *operation, ompt_scope_endpoint_t endpoint);

#endif
