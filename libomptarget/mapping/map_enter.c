// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Maps a construct's items on entry: finds or makes each mapping, attaches pointers, and copies.
#include "mapping/map_enter.h"

#include "checks/checks.h"
#include "mapping/map_messages.h"
#include "mapping/storage.h"
#include "mapping/transaction.h"

#include <assert.h>

static enum status create_mapping(struct construct *construct, struct map_item *item) {
  struct mapping_table *table = &construct->device->mappings;
  assert(!item_find(table, item));
  TRY(storage_create(construct, item));
  TRY(mapping_table_insert(table, item->mapping));
  mapping_set_state(table, item->mapping, MAPPING_FILLING);
  return STATUS_OK;
}

// Leaves `item->mapping` null for a pointer to nothing that is mapped, and for host memory that the
// device shares and the table need not track.
static enum status find_or_create(struct construct *construct, struct map_item *item) {
  struct mapping *mapping = item_find(&construct->device->mappings, item);
  if (!mapping) {
    if (item->type & MAP_PRESENT && !shares_host_memory(construct->device))
      return fail_not_present(construct, item);
    return item->size && item_base(item) ? create_mapping(construct, item) : STATUS_OK;
  }
  if (item->type & MAP_IMPLIED && !mapping->is_implied)
    return STATUS_OK;
  // An implicit map of a variable uses whatever part of it is present.
  if (item->size && !mapping_contains(mapping, item->begin, item->size) &&
      !(item->type & MAP_IMPLICIT))
    return mapping->storage == STORAGE_HOST ? STATUS_OK : fail_extension(construct, item, mapping);
  item->mapping = mapping;
  return transaction_touch(construct, mapping);
}

static enum status enter_item(struct construct *construct, struct map_item *item) {
  TRY(find_or_create(construct, item));
  struct mapping *mapping = item->mapping;
  if (item->type & MAP_RETURN_ADDRESS)
    *item->base_slot =
        !mapping && item->type & MAP_NULL_IF_ABSENT && !shares_host_memory(construct->device)
            ? NULL
            : item_on_device(item);
  if (!mapping) {
    note_mapping(construct, MAPPING_ABSENT, item);
    return STATUS_OK;
  }
  if (item->type & MAP_RETURN_ADDRESS)
    checks_note_exposure(mapping);
  enum mapping_count count;
  enum mapping_event event = MAPPING_FOUND;
  if (transaction_takes_count(construct, item, &count)) {
    mapping->counts[count]++;
    event = item->is_creator ? MAPPING_CREATED : MAPPING_RETAINED;
  }
  note_mapping(construct, event, item);
  return STATUS_OK;
}

// The storage that holds the pointer at `address`. A lambda's may be a private copy.
static struct mapping *find_pointer(const struct construct *construct,
                                    const struct map_item *item) {
  for (size_t i = 0; item->type & MAP_LITERAL && i < construct->count; i++) {
    struct mapping *copy = construct->items[i].mapping;
    if (construct->items[i].type & MAP_IS_PRIVATE && copy &&
        mapping_contains(copy, item->base, sizeof(void *)))
      return copy;
  }
  struct mapping *mapping = mapping_table_find(&construct->device->mappings, item->base, 0);
  return mapping && mapping_contains(mapping, item->base, sizeof(void *)) ? mapping : NULL;
}

// For the report of a fault. A kernel that gets the section as an argument needs no pointer to it.
static void note_absent_pointer(const struct construct *construct, const struct map_item *item) {
  for (size_t i = 0; i < construct->count; i++) {
    const struct map_item *section = &construct->items[i];
    if (section->begin == item->begin && section->mapping && section->size &&
        item_is_mapped(section) && !(section->type & MAP_KERNEL_ARGUMENT))
      section->mapping->absent_pointer = item->base;
  }
}

// A pointer comes in three forms: with its object, as an item of its own, and as a lambda's
// capture, which is a literal.
static enum status attach(struct construct *construct, const struct map_item *item) {
  struct mapping *pointer = find_pointer(construct, item), *pointee = item->mapping;
  if (!pointer && item->type & MAP_ATTACH)
    note_absent_pointer(construct, item);
  if (!pointer || pointer->device == pointer->host)
    return STATUS_OK;
  if (!item_is_mapped(item))
    pointee = mapping_table_find_pointee(&construct->device->mappings, item->begin);
  if (!pointee && !shares_host_memory(construct->device))
    return STATUS_OK;
  bool is_new = pointer->creation == construct->transaction ||
                (pointee && pointee->creation == construct->transaction);
  if (item->type & MAP_ATTACH && pointee && !is_new && !(item->type & MAP_ALWAYS))
    return STATUS_OK;

  char *value = *(char **)item->base;
  bool changed;
  TRY(transaction_touch(construct, pointer));
  TRY(mapping_attach(pointer, item->base, pointee ? mapping_translate(pointee, value) : value,
                     &changed));
  // Another construct may have recorded the same value, and not yet have written it.
  if (!changed && !pointer->copies && !is_new && !(item->type & MAP_ALWAYS))
    return STATUS_OK;
  construct->has_reattached |= !is_new;
  return plan_copy(construct, pointer, item->base, sizeof(void *), item->name, 0);
}

static enum status plan_entry(struct construct *construct) {
  struct map_item *items = construct->items, *end = items + construct->count;
  for (struct map_item *item = items; item < end; item++) {
    if (item->size && item_is_mapped(item))
      TRY(enter_item(construct, item));
    else if (item->size && item->type & MAP_IS_PRIVATE)
      TRY(storage_create(construct, item));
  }
  // A pointer may point into any item of the same construct, so pointers come last.
  for (struct map_item *item = items; item < end; item++)
    if (!item->size && item_is_mapped(item))
      TRY(enter_item(construct, item));
  for (struct map_item *item = items; item < end; item++)
    if (item->type & (MAP_POINTER_AND_OBJECT | MAP_ATTACH))
      TRY(attach(construct, item));
  for (struct map_item *item = items; item < end; item++)
    if (item->mapping && item->type & MAP_TO &&
        (item->type & MAP_ALWAYS || item->mapping->creation == construct->transaction))
      TRY(plan_copy(construct, item->mapping, item->begin, item->size, item->name, item->type));
  return STATUS_OK;
}

// Afterwards other constructs may use the new mappings. In a target region they must first follow
// the event behind the copies, if `is_arriving`.
static enum status fill(struct construct *construct, bool *is_arriving) {
  struct queue *queue = construct->queue;
  for (size_t i = 0; construct->observed && i < construct->count; i++)
    if (construct->items[i].is_creator)
      storage_announce(construct, &construct->items[i]);
  // An unfinished kernel of an earlier task may still use the host memory that the copies touch.
  if (construct->copies.count && queue->has_kernel)
    TRY(queue_wait(queue));
  construct->copies.staged = construct->arena;
  TRY(make_copies(construct, MAP_TO));
  if (construct->kind != REGION_TARGET || construct->has_reattached)
    return queue_wait(queue);
  *is_arriving = construct->has_created && construct->copies.count && queue->has_work;
  return *is_arriving ? queue->device->plugin->record_event(queue->handle, queue->arrival)
                      : STATUS_OK;
}

static void settle(struct construct *construct, bool is_arriving) {
  struct mapping_table *table = &construct->device->mappings;
  pthread_mutex_lock(&table->lock);
  copy_list_clear(&construct->copies);
  for (size_t i = 0; i < construct->count; i++) {
    struct map_item *item = &construct->items[i];
    if (item->is_creator && item_is_mapped(item)) {
      item->mapping->arriving = is_arriving ? construct->queue : NULL;
      mapping_set_state(table, item->mapping, MAPPING_SETTLED);
    }
  }
  pthread_mutex_unlock(&table->lock);
}

enum status map_enter(struct construct *construct) {
  if (construct->count == 0)
    return STATUS_OK;
  transaction_begin(construct);
  enum status status = plan_entry(construct);
  transaction_end(construct);
  bool is_arriving = false;
  if (status == STATUS_OK)
    status = fill(construct, &is_arriving);
  if (construct->has_created || construct->copies.count)
    settle(construct, is_arriving);
  return status;
}
