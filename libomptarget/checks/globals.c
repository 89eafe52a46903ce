// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lists a device's `declare target` variables, and keeps them while it reads them.
#include "checks/globals.h"

#include "support/array.h"

#include <string.h>

struct list {
  struct mapping **mappings;
  size_t count;
};

// It counts as a copy, which the unloading of a library waits for.
static void hold_if_global(struct mapping *mapping, void *context) {
  struct list *list = context;
  if (mapping->storage != STORAGE_IMAGE || mapping->state != MAPPING_SETTLED)
    return;
  list->mappings = (struct mapping **)checks_require(
      array_grow((void *)list->mappings, list->count, sizeof *list->mappings));
  list->mappings[list->count++] = mapping;
  mapping->copies++;
}

static struct list hold_globals(struct mapping_table *table) {
  struct list list = {0};
  pthread_mutex_lock(&table->lock);
  mapping_table_each(table, hold_if_global, &list);
  pthread_mutex_unlock(&table->lock);
  return list;
}

static void release_globals(struct mapping_table *table, struct list list) {
  pthread_mutex_lock(&table->lock);
  for (size_t i = 0; i < list.count; i++)
    list.mappings[i]->copies--;
  pthread_cond_broadcast(&table->changed);
  pthread_mutex_unlock(&table->lock);
  free((void *)list.mappings);
}

// The host may have changed its own since the program began, and the device has what both had then.
static enum status adopt(struct queue *queue, struct mapping *mapping) {
  struct device *device = queue->device;
  pthread_mutex_lock(&device->mappings.lock);
  shadow_create(mapping, history_of(device->number, mapping, NULL));
  pthread_mutex_unlock(&device->mappings.lock);
  struct shadow *shadow = mapping->shadow;
  TRY(shadow_fill(mapping, queue));
  memcpy(shadow->host, shadow->device, mapping->size);
  shadow->was_sent = true;
  shadow->compared_at = "the program's start";
  return STATUS_OK;
}

enum status globals_adopt(struct queue *queue) {
  struct device *device = queue->device;
  uint64_t serial = device->library_serial;
  if (device->checked_serial == serial)
    return STATUS_OK;
  device->checked_serial = serial;
  struct list list = hold_globals(&device->mappings);
  enum status status = STATUS_OK;
  for (size_t i = 0; i < list.count && status == STATUS_OK; i++)
    if (!list.mappings[i]->shadow)
      status = adopt(queue, list.mappings[i]);
  release_globals(&device->mappings, list);
  return status;
}

enum status globals_any(struct queue *queue,
                        bool (*holds)(const struct view *view, const void *context),
                        const void *context, bool *answer) {
  struct list list = hold_globals(&queue->device->mappings);
  enum status status = STATUS_OK;
  *answer = false;
  for (size_t i = 0; i < list.count && status == STATUS_OK && !*answer; i++) {
    struct mapping *mapping = list.mappings[i];
    if (!mapping->shadow)
      continue;
    struct view view;
    status = view_open(&view, queue, mapping, whole_of(mapping));
    *answer = status == STATUS_OK && holds(&view, context);
    view_close(&view);
  }
  release_globals(&queue->device->mappings, list);
  return status;
}
