// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Decides whether a device's address in a list item is fatal, and words the mistake.
#include "mapping/device_addresses.h"

#include "mapping/sharing.h"
#include "support/host_memory.h"
#include "support/report.h"
#include "support/source_location.h"

enum outcome { OUTCOME_FINE, OUTCOME_USELESS, OUTCOME_CRASH };

// A program may associate a device's address with itself, to have it count as present.
static enum outcome outcome_of(struct device *device, enum region_kind kind,
                               const struct map_item *item, const char *address) {
  if (item->type & MAP_IS_PRIVATE)
    return OUTCOME_CRASH;
  struct mapping_table *table = &device->mappings;
  pthread_mutex_lock(&table->lock);
  const struct mapping *mapping = mapping_table_find(table, address, 0);
  bool is_present = mapping != NULL;
  bool stays = mapping ? mapping->device == mapping->host
                       : shares_host_memory(device) && !(item->type & MAP_CLOSE);
  pthread_mutex_unlock(&table->lock);
  if (stays)
    return OUTCOME_FINE;
  bool enters = kind == REGION_TARGET || kind == REGION_ENTER_DATA;
  if (!is_present && !enters)
    return OUTCOME_USELESS;
  bool copies = item->type & (MAP_TO | MAP_FROM);
  if (is_present)
    return copies && (!enters || item->type & MAP_ALWAYS) ? OUTCOME_CRASH : OUTCOME_FINE;
  return copies ? OUTCOME_CRASH : OUTCOME_USELESS;
}

static const char *mend_for(enum region_kind kind) {
  if (kind == REGION_TARGET)
    return "name it in has_device_addr, or a pointer to it in is_device_ptr";
  return "use the host's address, outside use_device_ptr and use_device_addr; copy "
         "omp_target_alloc's memory with omp_target_memcpy";
}

void refuse_device_address(struct device *device, enum region_kind kind,
                           const struct call_site *site, const struct map_item *item,
                           bool has_mapper) {
  if (!item->size || item->type & (MAP_LITERAL | MAP_ATTACH))
    return;
  bool is_strided = item->type & MAP_STRIDED;
  const char *address = is_strided ? item_base(item) : item->begin;
  if (!is_device_only(address))
    return;
  enum outcome outcome = outcome_of(device, kind, item, address);
  if (outcome == OUTCOME_FINE)
    return;
  struct place_text place = describe_site(site);
  struct source_location variable = variable_location(item->name);
  fail("%s: %.*s is in a device's memory, but is %s as if it were the host's: %s%s", place.text,
       variable.name_length ? variable.name_length : -1,
       variable.name_length ? variable.name : "a list item",
       kind == REGION_UPDATE         ? "updated"
       : item->type & MAP_IS_PRIVATE ? "made firstprivate"
                                     : "mapped",
       mend_for(kind), naming_advice(site->location));
  if (outcome == OUTCOME_CRASH || has_mapper)
    exit_with_failure(NULL);
  if (failure_is_new())
    report_failure(NULL);
}
