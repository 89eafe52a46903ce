// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the runtime tells its observer: the facts of a region, a copy, a launch and a mapping.
#ifndef OMPWAVE_EVENTS_H
#define OMPWAVE_EVENTS_H

#include "plugin.h"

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
  const char *kernel;         // the name of a REGION_TARGET's
  const void *return_address; // in the program
  int32_t map_count;
  void *const *map_begins;
  const int64_t *map_sizes;
  const int64_t *map_types;
  void *const *map_names; // may be null
};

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
  const struct device_properties *device;
  bool is_simulated;
  uint32_t resident_teams;    // of this size, on the whole device
  uint32_t needs;             // the flags of struct kernel_needs
  uint8_t exec_mode;          // 0 for a bare kernel
  uint32_t requested_teams;   // 0 if the construct does not say
  uint32_t requested_threads; // likewise
  uint64_t trip_count;
};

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

#endif
