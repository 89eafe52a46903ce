// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Locks the mapping table for a construct, and waits for the mappings that others are changing.
#include "mapping/transaction.h"

#include "mapping/check_copies.h"

#include <assert.h>

static bool is_unsettled(const struct mapping *mapping) {
  return mapping && mapping->state != MAPPING_SETTLED;
}

static bool range_is_unsettled(const struct mapping_table *table, const char *host, size_t size) {
  const struct mapping *mapping = size ? mapping_table_find(table, host, size) : NULL;
  if (!mapping || is_unsettled(mapping))
    return mapping != NULL;
  const char *end = mapping->host + mapping->size;
  return (host < mapping->host &&
          range_is_unsettled(table, host, (size_t)(mapping->host - host))) ||
         (end < host + size && range_is_unsettled(table, end, (size_t)(host + size - end)));
}

static bool item_is_unsettled(const struct mapping_table *table, const struct map_item *item) {
  if (item->type & (MAP_POINTER_AND_OBJECT | MAP_ATTACH) &&
      is_unsettled(mapping_table_find(table, item->base, 0)))
    return true;
  if (item->size && item_is_mapped(item))
    return range_is_unsettled(table, item->begin, item->size);
  bool is_value = (item->type & (MAP_LITERAL | MAP_POINTER_AND_OBJECT)) == MAP_LITERAL;
  return !is_value && is_unsettled(mapping_table_find_pointee(table, item->begin));
}

// A construct waits before it changes anything, so two of them never wait for each other.
void transaction_begin(struct construct *construct) {
  struct mapping_table *table = &construct->device->mappings;
  pthread_mutex_lock(&table->lock);
  for (size_t i = 0; table->unsettled && i < construct->count;) {
    if (item_is_unsettled(table, &construct->items[i])) {
      pthread_cond_wait(&table->changed, &table->lock);
      i = 0;
    } else {
      i++;
    }
  }
  construct->transaction = ++table->transactions;
}

void transaction_end(struct construct *construct) {
  pthread_mutex_unlock(&construct->device->mappings.lock);
}

enum status transaction_touch(struct construct *construct, struct mapping *mapping) {
  if (mapping->transaction == construct->transaction)
    return STATUS_OK;
  mapping->transaction = construct->transaction;
  mapping->counted = 0;
  if (!mapping->arriving || mapping->arriving == construct->queue)
    return STATUS_OK;
  construct->queue->has_work = true;
  return construct->device->plugin->follow_event(construct->queue->handle,
                                                 mapping->arriving->arrival);
}

bool transaction_takes_count(const struct construct *construct, const struct map_item *item,
                             enum mapping_count *count) {
  assert(item->mapping->transaction == construct->transaction);
  *count = item->type & MAP_HOLD ? COUNT_HOLDS : COUNT_REFERENCES;
  if (construct->kind == REGION_TARGET)
    *count = COUNT_REGIONS;
  // use_device_ptr maps nothing, and what it points to may come and go before its construct ends.
  if (item->size == 0 && item->type & MAP_RETURN_ADDRESS)
    return false;
  bool is_first = !(item->mapping->counted & 1U << *count);
  item->mapping->counted |= 1U << *count;
  return is_first;
}

enum status plan_copy(struct construct *construct, struct mapping *mapping, char *host, size_t size,
                      const char *name, int64_t map_type) {
  char *end = host + size, *mapping_end = mapping->host + mapping->size;
  host = host > mapping->host ? host : mapping->host;
  end = end < mapping_end ? end : mapping_end;
  if (host >= end || mapping->device == mapping->host)
    return STATUS_OK;
  return copy_list_add(&construct->copies,
                       (struct copy){host, mapping_translate(mapping, host), (size_t)(end - host),
                                     mapping, .name = name, .map_type = map_type});
}

enum status make_copies(struct construct *construct, int64_t direction) {
  if (construct->checked_place)
    TRY(check_before_copies(construct, direction));
  TRY(direction == MAP_TO ? copy_list_to_device(&construct->copies)
                          : copy_list_to_host(&construct->copies));
  return construct->checked_place ? check_after_copies(construct) : STATUS_OK;
}
