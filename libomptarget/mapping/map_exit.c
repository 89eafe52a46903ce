// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Unmaps a construct's items on exit: lowers the counts, copies back, and removes what is unused.
#include "mapping/map_exit.h"

#include "mapping/check_copies.h"
#include "mapping/map_messages.h"
#include "mapping/storage.h"
#include "mapping/transaction.h"
#include "support/report.h"

static bool is_result_in_arena(const struct construct *construct, const struct map_item *item) {
  return item->type & MAP_FROM && item->size && item->mapping &&
         item->mapping->storage == STORAGE_ARENA_DEVICE && item->mapping->arena == construct->arena;
}

enum status map_prefetch(struct construct *construct) {
  char *start = NULL, *end = NULL;
  for (size_t i = 0; construct->arena && i < construct->count; i++) {
    const struct mapping *mapping = construct->items[i].mapping;
    if (!is_result_in_arena(construct, &construct->items[i]))
      continue;
    if (!start || mapping->device < start)
      start = mapping->device;
    if (!end || mapping->device + mapping->size > end)
      end = mapping->device + mapping->size;
  }
  return start ? copy_list_prefetch(&construct->copies, start, end) : STATUS_OK;
}

// Another construct's kernel or copy may have changed a result since it was prefetched.
static bool prefetch_is_current(const struct construct *construct, uint64_t entry_transaction) {
  for (size_t i = 0; i < construct->count; i++)
    if (is_result_in_arena(construct, &construct->items[i]) &&
        construct->items[i].mapping->transaction != entry_transaction)
      return false;
  return true;
}

// A target region still has the mappings that it found on entry; a data directive looks them up.
static enum status find_mapping(struct construct *construct, struct map_item *item) {
  struct mapping *mapping = item_find(&construct->device->mappings, item);
  if (mapping && item->size && !mapping_contains(mapping, item->begin, item->size) &&
      !(item->type & MAP_IMPLICIT)) {
    if (mapping->storage == STORAGE_HOST)
      return STATUS_OK;
    enum status status = fail_extension(construct, item, mapping);
    if (item->type & MAP_PRESENT)
      return status;
    // The item is not present, so by the specification nothing happens, which is seldom meant.
    add_context(status, "nothing is unmapped or copied back");
    report_failure(construct->site.location);
    return STATUS_OK;
  }
  if (!mapping && item->type & MAP_PRESENT && !shares_host_memory(construct->device))
    return fail_not_present(construct, item);
  if (mapping && (mapping->is_implied || !(item->type & MAP_IMPLIED)))
    item->mapping = mapping;
  return STATUS_OK;
}

static enum status leave_item(struct construct *construct, struct map_item *item) {
  if (construct->kind != REGION_TARGET)
    TRY(find_mapping(construct, item));
  struct mapping *mapping = item->mapping;
  if (!mapping) {
    note_mapping(construct, MAPPING_ABSENT, item);
    return STATUS_OK;
  }
  if (item->is_creator)
    mapping->arriving = NULL;
  TRY(transaction_touch(construct, mapping));
  enum mapping_count count;
  bool lowers = transaction_takes_count(construct, item, &count) && mapping->counts[count] > 0;
  mapping->counts[count] -= lowers;
  if (item->type & MAP_DELETE)
    mapping->counts[COUNT_REFERENCES] = 0;
  note_mapping(construct, lowers || item->type & MAP_DELETE ? MAPPING_RELEASED : MAPPING_FOUND,
               item);
  return STATUS_OK;
}

static enum status plan_exit(struct construct *construct) {
  struct mapping_table *table = &construct->device->mappings;
  struct map_item *items = construct->items, *end = items + construct->count;
  for (struct map_item *item = items; item < end; item++)
    if (item_is_mapped(item))
      TRY(leave_item(construct, item));
  for (struct map_item *item = items; item < end; item++) {
    struct mapping *mapping = item->mapping;
    if (!mapping || !item_is_mapped(item))
      continue;
    bool is_unused = mapping_is_unused(mapping);
    if (is_unused && mapping->state != MAPPING_LEAVING) {
      mapping_set_state(table, mapping, MAPPING_LEAVING);
      note_mapping(construct, MAPPING_REMOVED, item);
      item->is_remover = true;
    }
    if (item->type & MAP_FROM && (is_unused || item->type & MAP_ALWAYS))
      TRY(plan_copy(construct, mapping, item->begin, item->size, item->name, item->type));
    else if (item->type & MAP_FROM && construct->checked_place)
      check_vain_fetch(construct, item);
  }
  return STATUS_OK;
}

static enum status copy_back(struct construct *construct) {
  TRY(make_copies(construct, MAP_FROM));
  return queue_wait(construct->queue);
}

enum status map_exit(struct construct *construct) {
  if (construct->count == 0)
    return STATUS_OK;
  struct mapping_table *table = &construct->device->mappings;
  struct map_item *items = construct->items, *end = items + construct->count;
  uint64_t entry_transaction = construct->transaction;
  transaction_begin(construct);
  if (!prefetch_is_current(construct, entry_transaction))
    construct->copies.staged = NULL;
  enum status status = plan_exit(construct);
  if (status == STATUS_OK && (construct->copies.count || construct->queue->has_work)) {
    pthread_mutex_unlock(&table->lock);
    status = copy_back(construct);
    pthread_mutex_lock(&table->lock);
  }
  copy_list_clear(&construct->copies);
  pthread_cond_broadcast(&table->changed);
  for (struct map_item *item = items; item < end; item++)
    if (item->is_remover)
      mapping_table_remove(table, item->mapping);
  transaction_end(construct);
  for (struct map_item *item = items; item < end; item++)
    if (item->is_remover || (item->is_creator && item->type & MAP_IS_PRIVATE))
      storage_destroy(construct, item);
  return status;
}
