// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps the guarded objects by address, and the guard table in step with them.
#include "device/sanitizer.h"

#include "device/allocation.h"
#include "device/pool.h"
#include "ompwave/sanitizer_abi.h"
#include "services/services.h"
#include "support/source_location.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <time.h>

_Static_assert(POOL_ALIGNMENT % GUARD_CELL_SIZE == 0, "a block has its cells to itself");

enum { QUARANTINE_SIZE = 256 << 20 };

struct record {
  struct guarded_object object; // first, so that a range serves as the key of a search
  STAILQ_ENTRY(record) next_freed;
};

struct sanitizer {
  pthread_mutex_t lock; // guards the rest; the records are whole whenever the driver is called
  struct guard_table *table;
  void *records;                    // a tsearch tree
  STAILQ_HEAD(, record) quarantine; // oldest first
  size_t quarantine_size;
};

// Ranges that overlap are equal.
static int compare_blocks(const void *left, const void *right) {
  const struct address_range *a = left, *b = right;
  return (a->start >= b->end) - (b->start >= a->end);
}

static struct record *record_at(const struct sanitizer *sanitizer, uintptr_t address) {
  struct address_range key = {address, address + 1};
  struct record **node = (struct record **)tfind(&key, &sanitizer->records, compare_blocks);
  return node ? *node : NULL;
}

static size_t length_of(struct address_range range) { return range.end - range.start; }

// For the simulator, which then checks the accesses of ordinary objects as exactly as ever.
static void mark(const struct device *device, uintptr_t address, size_t size, bool in_use) {
  if (device->plugin->mark_in_use)
    device->plugin->mark_in_use((void *)address, size, in_use);
}

// The functions down to the next such line need the lock.

// Memory that the table may still forbid is never used again. The driver has then lost the device,
// which the next use of it reports.
static void remove_record(struct device *device, struct record *record) {
  struct sanitizer *sanitizer = device->sanitizer;
  const struct guarded_object *object = &record->object;
  tdelete(record, &sanitizer->records, compare_blocks);
  if (guard_whole(sanitizer->table, object->block, false) == STATUS_OK &&
      object->kind != OBJECT_GLOBAL)
    device_release(device, object->memory, (void *)object->block.start);
  free(record);
}

static void drain_to(struct device *device, size_t limit) {
  struct sanitizer *sanitizer = device->sanitizer;
  while (sanitizer->quarantine_size > limit) {
    struct record *oldest = STAILQ_FIRST(&sanitizer->quarantine);
    STAILQ_REMOVE_HEAD(&sanitizer->quarantine, next_freed);
    sanitizer->quarantine_size -= length_of(oldest->object.block);
    remove_record(device, oldest);
  }
}

static enum status add_record(struct device *device, const struct guarded_object *object) {
  struct sanitizer *sanitizer = device->sanitizer;
  struct record *record = malloc(sizeof *record);
  if (record)
    record->object = *object;
  if (!record || !tsearch(record, &sanitizer->records, compare_blocks)) {
    free(record);
    return out_of_host_memory();
  }
  uintptr_t start = (uintptr_t)object->start;
  enum status status = guard_around(sanitizer->table, object->block,
                                    (struct address_range){start, start + object->size});
  if (status != STATUS_OK)
    remove_record(device, record);
  return status;
}

static enum status try_to_allocate(struct device *device, struct guarded_object *object,
                                   size_t skew) {
  size_t zone = red_zone_for(object->size), length;
  if (__builtin_add_overflow(object->size, zone + skew + zone, &length))
    length = SIZE_MAX;
  void *block;
  TRY(device_allocate(device, object->memory, length, &block));
  object->block = (struct address_range){(uintptr_t)block, (uintptr_t)block + length};
  object->start = (char *)block + zone + skew;
  mark(device, object->block.start, length, false);
  mark(device, (uintptr_t)object->start, object->size, true);
  return add_record(device, object);
}

// The newest stays whatever its size. If the table has no room for it, its use goes unnoticed.
static void quarantine(struct device *device, struct record *record, const char *location) {
  struct sanitizer *sanitizer = device->sanitizer;
  struct guarded_object *object = &record->object;
  struct source_location place = construct_location(location);
  if (place.line)
    snprintf(object->freed_at, sizeof object->freed_at, "%.*s:%d", place.file_length, place.file,
             place.line);
  object->is_freed = true;
  size_t length = length_of(object->block);
  drain_to(device, length < QUARANTINE_SIZE ? QUARANTINE_SIZE - length : 0);
  STAILQ_INSERT_TAIL(&sanitizer->quarantine, record, next_freed);
  sanitizer->quarantine_size += length;
  mark(device, (uintptr_t)object->start, object->size, false);
  (void)guard_whole(sanitizer->table, object->block, true);
}

// These take the lock.

static enum status allocate(struct device *device, struct guarded_object *object, size_t skew) {
  pthread_mutex_lock(&device->sanitizer->lock);
  enum status status = try_to_allocate(device, object, skew);
  if (status == STATUS_NO_MEMORY) {
    drain_to(device, 0);
    status = try_to_allocate(device, object, skew);
  }
  pthread_mutex_unlock(&device->sanitizer->lock);
  return status;
}

enum status sanitizer_allocate(struct device *device, enum memory_kind kind, size_t size,
                               void **address) {
  struct guarded_object object = {.size = size, .kind = OBJECT_ALLOCATED, .memory = kind};
  TRY(allocate(device, &object, 0));
  *address = object.start;
  return STATUS_OK;
}

enum status sanitizer_place(struct device *device, struct mapping *mapping, size_t skew) {
  struct guarded_object object = {
      .size = mapping->size, .kind = OBJECT_MAPPED, .memory = MEMORY_DEVICE};
  struct source_location variable = variable_location(mapping->name);
  snprintf(object.name, sizeof object.name, "%.*s", variable.name_length, variable.name);
  TRY(allocate(device, &object, skew));
  mapping->storage = STORAGE_POOL;
  mapping->block = mapping->device = object.start;
  return STATUS_OK;
}

bool sanitizer_release(struct device *device, const void *address, const char *location) {
  struct sanitizer *sanitizer = device->sanitizer;
  if (!sanitizer)
    return false;
  pthread_mutex_lock(&sanitizer->lock);
  struct record *record = record_at(sanitizer, (uintptr_t)address);
  bool is_live = record && record->object.start == address && !record->object.is_freed;
  if (is_live)
    quarantine(device, record, location);
  pthread_mutex_unlock(&sanitizer->lock);
  return is_live;
}

enum status sanitizer_add_global(struct device *device, struct guarded_object global) {
  pthread_mutex_lock(&device->sanitizer->lock);
  enum status status = add_record(device, &global);
  pthread_mutex_unlock(&device->sanitizer->lock);
  return status;
}

void sanitizer_remove_global(struct device *device, uintptr_t block) {
  pthread_mutex_lock(&device->sanitizer->lock);
  struct record *record = record_at(device->sanitizer, block);
  if (record)
    remove_record(device, record);
  pthread_mutex_unlock(&device->sanitizer->lock);
}

// A thread that keeps the lock after a fault is waiting for the device.
bool sanitizer_object_at(const struct device *device, uintptr_t address, bool on_fault,
                         struct guarded_object *object) {
  struct sanitizer *sanitizer = device->sanitizer;
  if (!sanitizer)
    return false;
  struct timespec deadline = {.tv_sec = time(NULL) + 2};
  bool is_locked = (on_fault ? pthread_mutex_timedlock(&sanitizer->lock, &deadline)
                             : pthread_mutex_lock(&sanitizer->lock)) == 0;
  const struct record *record = record_at(sanitizer, address);
  if (record)
    *object = record->object;
  if (is_locked)
    pthread_mutex_unlock(&sanitizer->lock);
  return record != NULL;
}

bool sanitizer_find(const struct device *device, enum memory_kind kind, const void *address,
                    size_t *size) {
  struct guarded_object object;
  if (!sanitizer_object_at(device, (uintptr_t)address, false, &object) || object.is_freed ||
      object.start != address || object.kind != OBJECT_ALLOCATED || object.memory != kind)
    return false;
  *size = object.size;
  return true;
}

enum status sanitizer_start(struct device *device) {
  if (device->sanitizer)
    return STATUS_OK;
  struct sanitizer *sanitizer = malloc(sizeof *sanitizer);
  if (!sanitizer)
    return out_of_host_memory();
  *sanitizer = (struct sanitizer){.lock = PTHREAD_MUTEX_INITIALIZER};
  STAILQ_INIT(&sanitizer->quarantine);
  const uint64_t *root;
  enum status status = guard_table_create(device->plugin, device->handle, &sanitizer->table, &root);
  if (status != STATUS_OK) {
    free(sanitizer);
    return add_context(status, "cannot set up AddressSanitizer");
  }
  services_sanitize(device->services, root);
  device->sanitizer = sanitizer;
  return STATUS_OK;
}
