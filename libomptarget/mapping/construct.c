// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Turns clang's arrays into a construct's list of items, and tells the observer of its mappings.
#include "mapping/construct.h"

#include "checks/checks.h"
#include "mapping/clang_repairs.h"
#include "mapping/device_addresses.h"
#include "mapping/mappers.h"
#include "support/report.h"
#include "support/source_location.h"

#include <assert.h>
#include <inttypes.h>

static enum status list_items(struct item_list *list, const struct construct *construct,
                              const struct map_arrays *arrays) {
  for (int32_t i = 0; i < arrays->count; i++) {
    struct map_item item = {.base = repaired_base(arrays, i),
                            .begin = arrays->begins[i],
                            .size = (size_t)arrays->sizes[i],
                            .type = repaired_type(arrays, i),
                            .name = arrays->names ? arrays->names[i] : NULL,
                            .base_slot = &arrays->bases[i]};
    if (arrays->sizes[i] < 0)
      return fail("cannot map %s: the section has a negative length",
                  describe_variable(item.name, item.begin, item.size).text);
    if (arrays->types[i] & MAP_UNKNOWN_BITS)
      return fail("cannot map %s: it has the map type bits %#" PRIx64
                  ", which this ompwave does not know",
                  describe_variable(item.name, item.begin, item.size).text,
                  arrays->types[i] & MAP_UNKNOWN_BITS);
    bool has_mapper = arrays->mappers && arrays->mappers[i] && item_is_mapped(&item) &&
                      !(item.type & MAP_STRIDED);
    refuse_device_address(construct->device, construct->kind, &construct->site, &item, has_mapper);
    if (!has_mapper) {
      item_list_add(list, item);
      continue;
    }
    size_t component = list->count;
    expand_mapper(list, item, (mapper_function *)arrays->mappers[i]);
    for (; component < list->count; component++)
      refuse_device_address(construct->device, construct->kind, &construct->site,
                            &list->items[component], false);
  }
  if (construct->kind == REGION_ENTER_DATA || construct->kind == REGION_EXIT_DATA)
    add_implied_pointers(list, arrays);
  return list->status;
}

enum status construct_begin(struct construct *construct, enum region_kind kind, struct queue *queue,
                            const struct call_site *site, const struct map_arrays *arrays) {
  *construct =
      (struct construct){.device = queue->device, .queue = queue, .kind = kind, .site = *site};
  if (observed())
    construct->observed =
        observe_region_begin(&(struct region_facts){.kind = kind,
                                                    .nowait = site->nowait,
                                                    .device = queue->device->number,
                                                    .location = site->location,
                                                    .kernel = site->kernel,
                                                    .return_address = site->return_address,
                                                    .map_count = arrays->count,
                                                    .map_begins = arrays->begins,
                                                    .map_sizes = arrays->sizes,
                                                    .map_types = arrays->types,
                                                    .map_names = arrays->names});
  construct->copies = (struct copy_list){.queue = queue, .observed = construct->observed};
  struct item_list list = {0};
  enum status status = list_items(&list, construct, arrays);
  construct->items = list.items;
  construct->count = list.count;
  if (status != STATUS_OK || !maps_are_checked())
    return status;
  return checks_begin_construct(queue, describe_site(site).text, arrays->count && !arrays->names,
                                &construct->checked_place);
}

static struct mapping_facts facts_of(const struct mapping *mapping) {
  uint64_t references = mapping->counts[COUNT_REFERENCES] + mapping->counts[COUNT_REGIONS];
  return (struct mapping_facts){.host_address = mapping->host,
                                .device_address = mapping->device,
                                .size = mapping->size,
                                .references = mapping_is_permanent(mapping) ? MAPPING_COUNT_INFINITE
                                                                            : references,
                                .holds = mapping->counts[COUNT_HOLDS],
                                .name = mapping->name};
}

static void list_mapping(struct mapping *mapping, void *observed_region) {
  struct mapping_facts facts = facts_of(mapping);
  observe_mapping(observed_region, MAPPING_LISTED, &facts);
}

static void show_table(const struct construct *construct) {
  if (!construct->observed || !observe_table_begin(construct->observed))
    return;
  struct mapping_table *table = &construct->device->mappings;
  pthread_mutex_lock(&table->lock);
  mapping_table_each(table, list_mapping, construct->observed);
  pthread_mutex_unlock(&table->lock);
}

void construct_end(struct construct *construct) {
  assert(!construct->queue->has_work);
  show_table(construct);
  if (construct->observed)
    observe_region_end(construct->observed);
  copy_list_destroy(&construct->copies);
  free(construct->items);
}

void construct_abort(struct construct *construct) {
  show_table(construct);
  exit_with_failure(construct->site.location);
}

void note_mapping(const struct construct *construct, enum mapping_event event,
                  const struct map_item *item) {
  if (!construct->observed)
    return;
  struct mapping_facts facts = {
      .host_address = item->begin, .size = item->size, .name = item->name};
  if (item->mapping)
    facts = facts_of(item->mapping);
  observe_mapping(construct->observed, event, &facts);
}
