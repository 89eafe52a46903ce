// The hooks through which the runtime tells what it does: to LIBOMPTARGET_INFO, the kernel trace,
// the profile and an OMPT tool.
//
// A construct or an API routine asks `observed()` once. If nobody listens its region is null, and
// it calls none of the hooks that take one. No hook may be called with a lock held that an OpenMP
// routine takes, since a tool may call those; the mapping hooks only print, and are exempt.
#ifndef OMPWAVE_OBSERVER_H
#define OMPWAVE_OBSERVER_H

#include "plugin.h"

#include <stdatomic.h>

// Reads the settings and connects to an OMPT tool. Call before any other hook; only the first call
// does anything. `observer_stop` follows the last observe_device_end.
void observer_start(void);
void observer_stop(void);

extern atomic_bool observer_has_listeners;
static inline bool observed(void) {
  return __builtin_expect(atomic_load_explicit(&observer_has_listeners, memory_order_relaxed), 0);
}

// These four are called whether or not anybody listens. `properties` lasts until the device ends.
void observe_device_start(int device, const struct device_properties *properties);
void observe_device_end(int device);
void observe_image_load(int device, struct image_bytes image);
void observe_image_unload(int device, struct image_bytes image);

enum region_kind {
  REGION_TARGET,
  REGION_ENTER_DATA, // and the start of `target data`
  REGION_EXIT_DATA,  // and its end
  REGION_UPDATE,
  REGION_ROUTINE, // omp_target_alloc, omp_target_memcpy and their kin
};

// Names and locations here are the strings that clang emits (";name;file;line;column;;"), or null.
struct region_facts {
  enum region_kind kind;
  bool nowait;
  int device;
  const char *routine;        // the name of a REGION_ROUTINE
  const char *location;       // ident_t's psource
  const void *return_address; // in the program
  int32_t map_count;
  void *const *map_begins;
  const int64_t *map_sizes;
  const int64_t *map_types;
  void *const *map_names; // may be null
};

struct observed_region;
struct observed_operation;

// A region ends, on any thread, after its queue has been waited for: the times of its operations
// are read then.
struct observed_region *observe_region_begin(const struct region_facts *facts);
void observe_region_end(struct observed_region *region);

enum data_kind {
  DATA_ALLOCATE,
  DATA_RELEASE,
  DATA_TO_DEVICE,
  DATA_TO_HOST,
  DATA_BETWEEN, // from `device_address` on the region's device to `peer_address` on `peer`
  DATA_ASSOCIATE,
  DATA_DISASSOCIATE,
};

struct data_facts {
  enum data_kind kind;
  const void *host_address;   // null for omp_target_alloc and omp_target_free
  const void *device_address; // of an allocation, known only at observe_allocation_end
  size_t size;
  const char *name;
  int peer;
  const void *peer_address;
};

struct launch_facts {
  const char *kernel; // lasts until the region ends
  const struct launch *launch;
  const struct kernel_resources *resources;
  uint8_t exec_mode;          // 0 for a bare kernel
  uint32_t requested_teams;   // 0 if the construct does not say
  uint32_t requested_threads; // likewise
  uint64_t trip_count;
};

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
struct work_times *packed_copy_times(struct observed_region *region, enum data_kind direction);

enum mapping_event {
  MAPPING_CREATED,
  MAPPING_RETAINED, // found, and a count went up
  MAPPING_FOUND,    // found, and the counts stay
  MAPPING_RELEASED, // found, and a count went down
  MAPPING_REMOVED,
  MAPPING_ABSENT, // a pointer or a section of no length that is in no mapping
  MAPPING_LISTED, // a row of the table, after observe_table_begin
};

#define MAPPING_COUNT_INFINITE UINT64_MAX
struct mapping_facts {
  const void *host_address;
  const void *device_address;
  size_t size;
  uint64_t references; // after the event
  uint64_t holds;      // ompx_hold's count
  const char *name;
};

void observe_mapping(struct observed_region *region, enum mapping_event event,
                     const struct mapping_facts *facts);
// Call before a construct's region ends, also when it fails. If it returns true, report each of the
// device's mappings as MAPPING_LISTED.
bool observe_table_begin(struct observed_region *region);

#endif
