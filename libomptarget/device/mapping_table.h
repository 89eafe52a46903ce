// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Which host ranges are present on one device. The ranges never overlap.
#ifndef OMPWAVE_MAPPING_TABLE_H
#define OMPWAVE_MAPPING_TABLE_H

#include "ompwave/status.h"

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum mapping_storage {
  STORAGE_POOL,         // a block of the device's pool
  STORAGE_ARENA_DEVICE, // a part of an arena's device memory
  STORAGE_ARENA_PINNED, // a part of an arena's pinned memory
  STORAGE_HOST,         // the host's own, which the device can reach
  STORAGE_IMAGE,        // a `declare target` variable
  STORAGE_ASSOCIATED,   // the program's, from omp_target_associate_ptr
};

// Another construct waits for a mapping in either of the last two states.
enum mapping_state {
  MAPPING_SETTLED,
  MAPPING_FILLING, // the construct that made it has not yet queued its copies
  MAPPING_LEAVING, // its counts are zero, and it is being copied back
};

// A mapping is present while any of its counts is not zero. `delete` clears only the first.
enum mapping_count {
  COUNT_REFERENCES, // of data constructs
  COUNT_HOLDS,      // of data constructs with ompx_hold
  COUNT_REGIONS,    // of target regions, which keep a pointer to the mapping while they run
  COUNT_KINDS,
};

// A pointer inside a mapping, whose device copy points to device storage.
struct attachment {
  char *host;
  void *device_value;
};

struct mapping {
  // Fixed once the mapping is in the table.
  char *host;
  size_t size;
  char *base; // of the list item that made it: p, for p[10:n]
  char *device;
  enum mapping_storage storage;
  void *block;         // of STORAGE_POOL
  struct arena *arena; // of STORAGE_ARENA_DEVICE and STORAGE_ARENA_PINNED
  bool is_implied;     // a pointer that is mapped only because what it points to is

  // Guarded by the table's lock.
  uint64_t counts[COUNT_KINDS];
  size_t copies; // under way outside the lock; they keep its storage, but not its presence
  enum mapping_state state;
  uint64_t transaction;   // the last of the table's transactions that touched it
  unsigned counted;       // a bit for each count that `transaction` has changed
  uint64_t creation;      // the transaction that made it
  struct queue *arriving; // whose event follows the copies that fill it, until they have run
  void *absent_pointer;   // a pointer to it that a map would have attached, had it been present
  struct attachment *attachments; // sorted by address
  size_t attachment_count;
  bool is_exposed; // the program has been given its device address

  // Null unless OMPWAVE_CHECK watches it. Setting it takes both that check's lock and the table's.
  struct shadow *shadow;

  char name[]; // a copy of clang's string, which goes away with its library; may be empty
};

struct mapping_table {
  pthread_mutex_t lock; // guards the fields below, and is held for every function here
  pthread_cond_t changed;
  void *root;
  uint64_t transactions; // one for each time that a construct goes through its list items
  size_t unsettled;      // how many mappings are not MAPPING_SETTLED
};

// Some mapping that overlaps the range, or null. A size of 0 stands for the one address.
struct mapping *mapping_table_find(const struct mapping_table *table, const void *host,
                                   size_t size);
// The mapping that a pointer refers to: the one that it points into, or else a neighbour that was
// mapped as a section of the array that starts at or beyond it.
struct mapping *mapping_table_find_pointee(const struct mapping_table *table, const void *host);
// The mapping must overlap no other.
enum status mapping_table_insert(struct mapping_table *table, struct mapping *mapping);
// Waits until no region or copy uses the mapping, and takes it out.
void mapping_table_remove(struct mapping_table *table, struct mapping *mapping);
// In order of host address.
void mapping_table_each(const struct mapping_table *table,
                        void (*callback)(struct mapping *mapping, void *context), void *context);

void mapping_set_state(struct mapping_table *table, struct mapping *mapping,
                       enum mapping_state state);

// `name` may be null. The mapping has no storage yet, and its counts are zero.
enum status mapping_create(void *host, size_t size, const char *name, struct mapping **mapping);
void mapping_destroy(struct mapping *mapping);

// Records the device value of the pointer at `host`, and says whether that is news.
enum status mapping_attach(struct mapping *mapping, void *host, void *device_value, bool *changed);
// The attached pointers that overlap the range.
const struct attachment *mapping_attachments_in(const struct mapping *mapping, const void *host,
                                                size_t size, size_t *count);

static inline bool mapping_contains(const struct mapping *mapping, const void *host, size_t size) {
  uintptr_t offset = (uintptr_t)host - (uintptr_t)mapping->host;
  return offset <= mapping->size && size <= mapping->size - offset;
}

// `host` may lie outside the mapping, as the base of an array section can.
static inline void *mapping_translate(const struct mapping *mapping, const void *host) {
  return (void *)((uintptr_t)mapping->device + ((uintptr_t)host - (uintptr_t)mapping->host));
}

// Such a mapping has an infinite reference count.
static inline bool mapping_is_permanent(const struct mapping *mapping) {
  return mapping->storage == STORAGE_IMAGE || mapping->storage == STORAGE_ASSOCIATED;
}

static inline bool mapping_is_unused(const struct mapping *mapping) {
  return !mapping_is_permanent(mapping) && mapping->counts[COUNT_REFERENCES] == 0 &&
         mapping->counts[COUNT_HOLDS] == 0 && mapping->counts[COUNT_REGIONS] == 0;
}

#endif
