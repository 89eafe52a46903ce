// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Records each region with its operations, and hands the events to whoever listens.
#include "observe/observer.h"

#include "common/clock.h"
#include "observe/info.h"
#include "observe/ompt_callbacks.h"
#include "observe/profile.h"
#include "observe/stats.h"
#include "support/clang_abi.h"
#include "support/report.h"
#include "support/settings.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

atomic_bool observer_has_listeners;

static void count_listeners(void) {
  observer_has_listeners = info_listens() || profile_listens() || stats_listen() || tool_listens();
}

static void start_listeners(void) {
  info_set_mask(settings()->info);
  if (settings()->profile)
    profile_open(settings()->profile);
  tool_connect();
  count_listeners();
}

// The work goes on unobserved if there is no memory for its record.
static void *allocate_record(size_t size) {
  void *record = calloc(1, size);
  if (!record)
    report("out of host memory: an event is missing from the trace");
  return record;
}

static struct observed_operation *add_operation(struct observed_region *region) {
  struct observed_operation *operation = allocate_record(sizeof *operation);
  if (operation) {
    operation->region = region;
    STAILQ_INSERT_TAIL(&region->operations, operation, next);
  }
  return operation;
}

// The clock is read last, so that the listeners' own time is not the operation's.
static struct observed_operation *begin_operation(struct observed_operation *operation) {
  tool_operation(operation, ompt_scope_begin);
  operation->host_times.start = operation->host_times.end = monotonic_nanoseconds();
  return operation;
}

static void share_combined_times(struct observed_region *region) {
  struct observed_operation *operation;
  STAILQ_FOREACH(operation, &region->operations, next) {
    enum data_kind kind = operation->data.kind;
    if (!operation->is_launch && !operation->device_times.end &&
        (kind == DATA_TO_DEVICE || kind == DATA_TO_HOST))
      operation->device_times = *combined_copy_times(region, kind);
  }
}

static uint64_t volume(const uint32_t size[3]) { return (uint64_t)size[0] * size[1] * size[2]; }

void observer_start(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start_listeners);
}

bool observed_by_tool(void) { return tool_listens(); }

void observer_stop(void) {
  observer_has_listeners = false;
  profile_close();
  stats_print();
}

void observe_device_start(int device, const struct device_properties *properties) {
  profile_device(device, properties);
  tool_device_start(device, properties);
}

void observe_device_end(int device) { tool_device_end(device); }

void observe_image_load(int device, struct image_bytes image) { tool_image_load(device, image); }

void observe_image_unload(int device, struct image_bytes image) {
  tool_image_unload(device, image);
}

struct observed_region *observe_region_begin(const struct region_facts *facts) {
  struct observed_region *region = allocate_record(sizeof *region);
  if (!region)
    return NULL;
  region->facts = *facts;
  region->thread = gettid();
  STAILQ_INIT(&region->operations);
  info_region_begin(region);
  stats_region_begin(region);
  tool_region_begin(region);
  region->times.start = monotonic_nanoseconds();
  return region;
}

void observe_region_end(struct observed_region *region) {
  region->times.end = monotonic_nanoseconds();
  share_combined_times(region);
  tool_region_end(region);
  profile_region(region);
  stats_region_end(region);
  while (!STAILQ_EMPTY(&region->operations)) {
    struct observed_operation *operation = STAILQ_FIRST(&region->operations);
    STAILQ_REMOVE_HEAD(&region->operations, next);
    free(operation);
  }
  free(region);
}

struct observed_operation *observe_data_begin(struct observed_region *region,
                                              const struct data_facts *facts) {
  struct observed_operation *operation = add_operation(region);
  if (!operation)
    return NULL;
  operation->data = *facts;
  info_data(region, facts);
  stats_data(operation);
  return begin_operation(operation);
}

struct observed_operation *observe_launch_begin(struct observed_region *region,
                                                const struct launch_facts *facts) {
  struct observed_operation *operation = add_operation(region);
  if (!operation)
    return NULL;
  operation->is_launch = true;
  operation->kernel.name = facts->kernel;
  operation->kernel.teams = volume(facts->launch->teams);
  operation->kernel.threads = volume(facts->launch->threads);
  operation->kernel.requested_teams = facts->requested_teams;
  info_launch(operation, facts);
  stats_launch(operation, facts);
  return begin_operation(operation);
}

struct work_times *operation_times(struct observed_operation *operation) {
  return operation ? &operation->device_times : NULL;
}

void observe_operation_end(struct observed_operation *operation) {
  if (!operation)
    return;
  operation->host_times.end = monotonic_nanoseconds();
  tool_operation(operation, ompt_scope_end);
}

void observe_allocation_end(struct observed_operation *operation, const void *device_address) {
  if (operation)
    operation->data.device_address = device_address;
  observe_operation_end(operation);
}

struct work_times *combined_copy_times(struct observed_region *region, enum data_kind direction) {
  return direction == DATA_TO_DEVICE ? &region->combined_to_device : &region->combined_to_host;
}

void observe_mapping(struct observed_region *region, enum mapping_event event,
                     const struct mapping_facts *facts) {
  info_mapping(region, event, facts);
}

bool observe_table_begin(struct observed_region *region) { return info_table_begin(region); }

// LLVM's way to change LIBOMPTARGET_INFO from within the program.
EXPORT void __tgt_set_info_flag(uint32_t mask) {
  observer_start();
  info_set_mask(mask);
  count_listeners();
}
