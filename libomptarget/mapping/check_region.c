// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds the stale copies among a region's items, and notes what its kernel has changed.
#include "mapping/check_region.h"

#include "checks/globals.h"
#include "services/services.h"
#include "support/host_memory.h"

#include <stdlib.h>
#include <string.h>

// Beyond this, a variable with no attached pointer is taken for an array of numbers.
enum { LARGEST_STRUCT = 16 << 10 };

// A region's items, sorted by mapping, with the mappings that its lambdas' pointers lead to. Only
// the checks' lock keeps those from being destroyed.
struct reach {
  const struct construct *construct;
  struct map_item *items;
  size_t count;
};

// Those of them that lie in one mapping.
struct group {
  const struct reach *reach;
  const struct map_item *items;
  size_t count;
  struct view view; // of the whole mapping
};

static int compare_items(const void *left, const void *right) {
  uintptr_t a = (uintptr_t)((const struct map_item *)left)->mapping;
  uintptr_t b = (uintptr_t)((const struct map_item *)right)->mapping;
  return (a > b) - (a < b);
}

static struct reach find_reach(const struct construct *construct) {
  struct reach reach = {construct, checks_allocate((construct->count + 1) * sizeof *reach.items),
                        construct->count};
  struct mapping_table *table = &construct->device->mappings;
  pthread_mutex_lock(&table->lock);
  for (size_t i = 0; i < reach.count; i++) {
    struct map_item *item = &reach.items[i];
    *item = construct->items[i];
    if (item->size || !(item->type & MAP_LITERAL) || !(item->type & MAP_POINTER_AND_OBJECT))
      continue;
    struct mapping *mapping = item_find(table, item);
    if (mapping && mapping->state == MAPPING_SETTLED && !mapping_is_permanent(mapping))
      item->mapping = mapping;
  }
  pthread_mutex_unlock(&table->lock);
  qsort(reach.items, reach.count, sizeof *reach.items, compare_items);
  return reach;
}

static enum status each_group(const struct reach *reach, struct region_check *check,
                              void (*step)(const struct group *group, struct region_check *check)) {
  for (size_t first = 0, end = 0; first < reach->count; first = end) {
    struct mapping *mapping = reach->items[first].mapping;
    while (end < reach->count && reach->items[end].mapping == mapping)
      end++;
    if (!mapping || !mapping->shadow)
      continue;
    struct group group = {reach, reach->items + first, .count = end - first};
    TRY(view_open(&group.view, reach->construct->queue, mapping, whole_of(mapping)));
    step(&group, check);
    view_close(&group.view);
  }
  return STATUS_OK;
}

// A kernel may reach all of the mapping that a pointer leads to.
static struct range range_of(const struct map_item *item) {
  return item->size ? range_in(item->mapping, item->begin, item->size) : whole_of(item->mapping);
}

static bool is_stale(const struct word *word) {
  return word->host != word->host_before && word->host != word->device;
}

// With `alloc` or `from` the program says that it does not want the host's values. An item that
// spans a struct's members has no direction either, and leaves the word to them.
static bool may_want_host_values(const struct map_item *item) {
  return item->type & MAP_TO || (!item->size && item->type & MAP_IMPLICIT);
}

// A target task runs at some time after it was made, and till then the host may use its buffer.
static bool was_changed_in_time(const struct group *group) {
  const struct call_site *site = &group->reach->construct->site;
  uint64_t since = group->view.mapping->shadow->differs_since;
  return !site->nowait || (since && since <= site->task_time);
}

static const char *stale_lines(const struct group *group, bool asks_for_copy, size_t offset) {
  const struct shadow *shadow = group->view.mapping->shadow;
  const struct history *history = shadow->history;
  const char *since = "the program began";
  if (shadow->copied_at)
    since = keep_text("the copy at %s", shadow->copied_at);
  else if (history->mapped_at)
    since = keep_text("the map at %s, which copied nothing", history->mapped_at);
  return keep_text(
      "%s: stale copy: this region uses device %d's copy of %s, but the host's has "
      "changed, from byte %zu on\n"
      "it has changed since %s%s\n"
      "put `target update to(%s)` before the region; if the device's values are "
      "meant, say so with map(alloc:)",
      group->reach->construct->checked_place, history->device, history->variable, offset, since,
      asks_for_copy ? "; a map copies nothing while its data is present" : "", history->section);
}

static void judge_item(const struct group *group, const struct map_item *item) {
  const struct shadow *shadow = item->mapping->shadow;
  struct history *history = shadow->history;
  struct range range = range_of(item);
  struct tally stale = view_count(&group->view, range, is_stale);
  if (!stale.matches)
    return;
  bool asks_for_copy = item->size && !(item->type & MAP_IMPLICIT);
  bool is_cleared =
      range.end - range.start > LARGEST_SCALAR && view_is_cleared(&group->view, range);
  if (!asks_for_copy && (is_cleared || !was_changed_in_time(group)))
    return;
  // What the host has never sent is most likely the region's output.
  bool may_be_output = !shadow->was_sent && (!asks_for_copy || is_cleared || history->is_fetched);
  struct finding *finding =
      finding_for("stale", group->reach->construct->checked_place, history->section);
  if (!history_suspects(history, finding))
    history_suspect(history, finding, EXCUSE_PARTS | (may_be_output ? EXCUSE_OUTPUT : 0),
                    stale_lines(group, asks_for_copy, stale.first));
}

static void judge_group(const struct group *group, struct region_check *check) {
  (void)check;
  bool has_direction = false;
  for (size_t i = 0; i < group->count; i++) {
    has_direction |= group->items[i].type & (MAP_TO | MAP_FROM) && group->items[i].size;
    if (may_want_host_values(&group->items[i]) && !group->view.mapping->shadow->history->is_exposed)
      judge_item(group, &group->items[i]);
  }
  // The kernel's values will be newer than whatever the host has now.
  for (size_t i = 0; i < group->count; i++)
    if (!has_direction || group->items[i].type & (MAP_TO | MAP_FROM))
      view_keep_host(&group->view, range_of(&group->items[i]));
  group->view.mapping->shadow->compared_at = group->reach->construct->checked_place;
}

// A firstprivate lambda's pointers are seen with their host values.
static bool is_within(const struct reach *reach, uint64_t address) {
  for (size_t i = 0; i < reach->count; i++) {
    const struct mapping *mapping = reach->items[i].mapping;
    if (!mapping || !mapping->shadow)
      continue;
    if (address - (uintptr_t)mapping->device < mapping->size ||
        address - (uintptr_t)mapping->host < mapping->size || address == (uintptr_t)mapping->base ||
        address == (uintptr_t)mapping_translate(mapping, mapping->base))
      return true;
  }
  return false;
}

static bool points_beyond(const struct reach *reach, const struct mapping *mapping,
                          const char *bytes) {
  struct mapping_table *table = &reach->construct->device->mappings;
  size_t size = mapping->size;
  pthread_mutex_lock(&table->lock);
  if (size > LARGEST_STRUCT && !mapping->attachment_count)
    size = LARGEST_STRUCT;
  pthread_mutex_unlock(&table->lock);
  for (size_t at = -(uintptr_t)mapping->host % sizeof(void *); at + sizeof(void *) <= size;
       at += sizeof(void *)) {
    uint64_t word;
    memcpy(&word, bytes + at, sizeof word);
    if (is_address(word) && !is_within(reach, word))
      return true;
  }
  return false;
}

// Whether the kernel gets a way to memory that has no shadow.
static bool leads_elsewhere(const struct reach *reach, const struct map_item *item) {
  if (item->type & MAP_IS_PRIVATE)
    return item->mapping && points_beyond(reach, item->mapping, item->begin);
  if (item->type & MAP_ATTACH || (item->mapping && item->mapping->shadow))
    return false;
  if (item->type & MAP_LITERAL)
    return item->type & MAP_KERNEL_ARGUMENT && (!item->size || item->size == sizeof(void *)) &&
           is_address((uintptr_t)item->base);
  return item->mapping || is_address((uintptr_t)item->begin);
}

enum status check_before_kernel(const struct construct *construct, struct region_check *check) {
  TRY(queue_wait(construct->queue));
  checks_lock();
  *check = (struct region_check){.output_count = services_output_count(construct->device->services),
                                 .has_unseen_result =
                                     history_has_unseen_result(construct->checked_place)};
  struct reach reach = find_reach(construct);
  for (size_t i = 0; i < reach.count && !check->has_unseen_result; i++)
    check->has_unseen_result = leads_elsewhere(&reach, &reach.items[i]);
  enum status status = each_group(&reach, check, judge_group);
  checks_unlock();
  free(reach.items);
  return status;
}

static void note_changes(const struct group *group, struct region_check *check) {
  const struct construct *construct = group->reach->construct;
  struct mapping *mapping = group->view.mapping;
  struct shadow *shadow = mapping->shadow;
  bool has_changed = view_keep_device(&group->view, whole_of(mapping));
  shadow->is_dirty |= has_changed;
  history_note_use(construct->checked_place, shadow->history, has_changed);
  check->uses_unfetched_change |= shadow->is_dirty;
  check->has_unseen_result =
      check->has_unseen_result || points_beyond(group->reach, mapping, group->view.device);
}

// A region does not list the `declare target` variables that it uses.
static bool may_hold_result(const struct view *global, const void *reach) {
  const struct mapping *mapping = global->mapping;
  return memcmp(global->device, mapping->shadow->device, mapping->size) != 0 ||
         points_beyond(reach, mapping, global->device);
}

enum status check_after_kernel(const struct construct *construct, struct region_check *check) {
  TRY(queue_wait(construct->queue));
  checks_lock();
  check->has_unseen_result |=
      services_output_count(construct->device->services) != check->output_count;
  struct reach reach = find_reach(construct);
  enum status status = each_group(&reach, check, note_changes);
  if (status == STATUS_OK && !check->has_unseen_result && check->uses_unfetched_change)
    status = globals_any(construct->queue, may_hold_result, &reach, &check->has_unseen_result);
  if (check->has_unseen_result)
    history_note_unseen_result(construct->checked_place);
  checks_unlock();
  free(reach.items);
  return status;
}
