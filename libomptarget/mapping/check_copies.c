// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Judges each copy by what it would overwrite, and keeps the shadows in step with the copies.
#include "mapping/check_copies.h"

#include "checks/shadow.h"
#include "mapping/sharing.h"

#include <stdlib.h>
#include <string.h>

// One mapping's share of a construct's copies.
struct batch {
  struct construct *construct;
  struct mapping *mapping;
  const struct copy *copies;
  size_t count;
  struct view view; // spans them all
};

static struct range range_of(const struct copy *copy) {
  return range_in(copy->mapping, copy->host, copy->size);
}

static int compare_copies(const void *left, const void *right) {
  uintptr_t a = (uintptr_t)((const struct copy *)left)->mapping;
  uintptr_t b = (uintptr_t)((const struct copy *)right)->mapping;
  return (a > b) - (a < b);
}

static enum status run_batch(struct batch *batch, void (*step)(const struct batch *batch)) {
  struct range span = range_of(batch->copies);
  for (size_t i = 1; i < batch->count; i++) {
    struct range range = range_of(&batch->copies[i]);
    span.start = range.start < span.start ? range.start : span.start;
    span.end = range.end > span.end ? range.end : span.end;
  }
  TRY(view_open(&batch->view, batch->construct->queue, batch->mapping, span));
  step(batch);
  view_close(&batch->view);
  return STATUS_OK;
}

// A strided update has a copy for each element, so a mapping is read once for all of its copies.
static enum status each_batch(struct construct *construct,
                              void (*step)(const struct batch *batch)) {
  size_t count = construct->copies.count;
  if (count == 0)
    return STATUS_OK;
  struct copy *copies = checks_allocate(count * sizeof *copies);
  memcpy(copies, construct->copies.copies, count * sizeof *copies);
  qsort(copies, count, sizeof *copies, compare_copies);
  enum status status = STATUS_OK;
  for (size_t first = 0, end = 0; first < count && status == STATUS_OK; first = end) {
    struct mapping *mapping = copies[first].mapping;
    while (end < count && copies[end].mapping == mapping)
      end++;
    if (mapping->shadow && mapping->shadow->is_filled)
      status = run_batch(&(struct batch){construct, mapping, copies + first, .count = end - first},
                         step);
  }
  free(copies);
  return status;
}

// The holes between the members that a map clause names are no sign of shared ownership.
static bool is_partial(const struct batch *batch) {
  size_t size = 0;
  int64_t types = 0;
  for (size_t i = 0; i < batch->count; i++) {
    size += batch->copies[i].map_type ? batch->copies[i].size : 0;
    types |= batch->copies[i].map_type;
  }
  return size && size < batch->mapping->size &&
         (~types & (MAP_TO | MAP_FROM) || types & MAP_ALWAYS);
}

static bool is_changed_on_host(const struct word *word) { return word->host != word->host_before; }

// If the device's word has changed unseen, nothing tells which is the newer.
static bool is_newer_on_host(const struct word *word) {
  return is_changed_on_host(word) && word->device == word->device_before &&
         word->device != word->host;
}

static bool is_older_on_host(const struct word *word) {
  return !is_changed_on_host(word) && word->device != word->host;
}

static bool is_mostly_rewritten(const struct view *view, struct range range) {
  struct tally tally = view_count(view, range, is_changed_on_host);
  return 2 * tally.matches > tally.words;
}

// A program that asks for a device's results may have used their place for something else till
// then.
static bool overwrites_on_purpose(const struct batch *batch, const struct copy *copy) {
  const struct history *history = batch->mapping->shadow->history;
  if (copy->map_type & MAP_TO && batch->construct->kind != REGION_UPDATE)
    return copy->size > LARGEST_SCALAR && history->changed_at &&
           view_is_cleared(&batch->view, range_of(copy));
  return view_is_cleared(&batch->view, range_of(copy)) ||
         (history->changed_at && (is_mostly_rewritten(&batch->view, range_of(copy)) ||
                                  history_is_on_other_device(history)));
}

static void judge_fetches(const struct batch *batch) {
  struct shadow *shadow = batch->mapping->shadow;
  struct history *history = shadow->history;
  const char *place = batch->construct->checked_place;
  for (const struct copy *copy = batch->copies; copy < batch->copies + batch->count; copy++) {
    history->is_fetched_alone |= !(copy->map_type & MAP_TO);
    struct tally newer = view_count(&batch->view, range_of(copy), is_newer_on_host);
    if (newer.matches && !history->is_exposed && !overwrites_on_purpose(batch, copy))
      finding_report(finding_for("overwritten", place, history->section),
                     "%s: overwritten changes: the copy of %s from device %d overwrites the host's "
                     "newer values, from byte %zu on\n"
                     "the host changed them after %s\n"
                     "put `target update from(%s)` before the host's change and `target update "
                     "to(%s)` after it, or make the change after this copy",
                     place, history->variable, history->device, newer.first, shadow->compared_at,
                     history->section, history->section);
  }
  history->is_fetched = true;
  history->is_copied_in_parts |= is_partial(batch);
  shadow->copied_at = shadow->compared_at = place;
  shadow->is_dirty = false;
}

// A program starts afresh by sending what the host had, or something new throughout. The first
// shows only when a region works on it again.
static void judge_send(const struct batch *batch) {
  struct history *history = batch->mapping->shadow->history;
  const char *place = batch->construct->checked_place;
  struct range range = batch->view.range;
  struct finding *finding = finding_for("undone", place, history->section);
  if (history_suspects(history, finding) || view_is_cleared(&batch->view, range) ||
      is_mostly_rewritten(&batch->view, range))
    return;
  struct tally older = view_count(&batch->view, range, is_older_on_host);
  bool may_start_afresh = !view_count(&batch->view, range, is_changed_on_host).matches;
  if (older.matches)
    history_suspect(
        history, finding, EXCUSE_OTHER_RESULT | (may_start_afresh ? EXCUSE_LATER_CHANGE : 0),
        keep_text("%s: lost changes: the copy of %s to device %d overwrites the device's newer "
                  "values, from byte %zu on\n"
                  "the region at %s changed them\n"
                  "put `target update from(%s)` after that region, or copy only what the host has "
                  "changed",
                  place, history->variable, history->device, older.first, history->changed_at,
                  history->section));
}

static void judge_sends(const struct batch *batch) {
  struct shadow *shadow = batch->mapping->shadow;
  bool has_data = false;
  for (size_t i = 0; i < batch->count; i++)
    has_data |= batch->copies[i].map_type != 0;
  if (!has_data)
    return;
  if (is_partial(batch))
    shadow->history->is_copied_in_parts = true;
  else if (shadow->is_dirty && shadow->was_sent)
    judge_send(batch);
  shadow->copied_at = shadow->compared_at = batch->construct->checked_place;
  shadow->was_sent = true;
  shadow->is_dirty = false;
}

static void keep_copied(const struct batch *batch) {
  for (size_t i = 0; i < batch->count; i++) {
    view_keep_host(&batch->view, range_of(&batch->copies[i]));
    view_keep_device(&batch->view, range_of(&batch->copies[i]));
  }
}

static bool has_created(const struct map_item *item) {
  return item->is_creator && item_is_mapped(item) && item->mapping->storage != STORAGE_HOST;
}

static void create_shadows(const struct construct *construct) {
  struct device *device = construct->device;
  pthread_mutex_lock(&device->mappings.lock);
  for (const struct map_item *item = construct->items; item < construct->items + construct->count;
       item++) {
    if (!has_created(item))
      continue;
    struct history *history = history_of(device->number, item->mapping, construct->checked_place);
    history->is_disposable = item->type & (MAP_IMPLICIT | MAP_IMPLIED);
    shadow_create(item->mapping, history);
    item->mapping->shadow->compared_at = construct->checked_place;
  }
  pthread_mutex_unlock(&device->mappings.lock);
  for (size_t i = 0; i < construct->copies.count; i++) {
    const struct copy *copy = &construct->copies.copies[i];
    struct shadow *shadow = copy->mapping->shadow;
    if (shadow && !shadow->is_filled && copy->map_type) {
      shadow->copied_at = construct->checked_place;
      shadow->was_sent = true;
    }
  }
}

enum status check_before_copies(struct construct *construct, int64_t direction) {
  TRY(queue_wait(construct->queue));
  checks_lock();
  if (direction == MAP_TO)
    create_shadows(construct);
  enum status status = each_batch(construct, direction == MAP_TO ? judge_sends : judge_fetches);
  checks_unlock();
  return status;
}

static enum status fill_shadows(const struct construct *construct) {
  for (size_t i = 0; i < construct->count; i++) {
    struct mapping *mapping = construct->items[i].mapping;
    if (has_created(&construct->items[i]) && !mapping->shadow->is_filled)
      TRY(shadow_fill(mapping, construct->queue));
  }
  return STATUS_OK;
}

enum status check_after_copies(struct construct *construct) {
  TRY(queue_wait(construct->queue));
  checks_lock();
  enum status status = each_batch(construct, keep_copied);
  if (status == STATUS_OK)
    status = fill_shadows(construct);
  checks_unlock();
  return status;
}

static bool is_part_of_previous(const struct map_item *item) {
  return item->type >> MAP_PARENT_SHIFT || item->type & MAP_ATTACH;
}

// A compiler or a mapper adds items for descriptors and pointers, which need not be present.
void check_update_presence(const struct construct *construct, int64_t direction) {
  const struct map_item *item = construct->items, *end = item + construct->count;
  while (item < end && !shares_host_memory(construct->device)) {
    const struct map_item *absent = NULL;
    bool is_present = false;
    do {
      if (item->type & direction && item_is_mapped(item) && item->size && item_base(item)) {
        is_present |= item->mapping != NULL;
        absent = item;
      }
      item++;
    } while (item < end && is_part_of_previous(item));
    if (!absent || is_present)
      continue;
    checks_lock();
    finding_report(finding_for("absent", construct->checked_place, absent->name),
                   "%s: not mapped: this update of %s does nothing, since none of it is on device "
                   "%d\n"
                   "map it first, with `target data` or `target enter data` for that device; if it "
                   "may be absent, add if(omp_target_is_present(...))",
                   construct->checked_place,
                   describe_variable(absent->name, absent->begin, absent->size).text,
                   construct->device->number);
    checks_unlock();
  }
}

void check_removal(const struct construct *construct, const struct mapping *mapping) {
  checks_lock();
  if (mapping->shadow) {
    mapping->shadow->history->live_count--;
    mapping->shadow->history->unmapped_at = construct->checked_place;
  }
  checks_unlock();
}

void check_vain_fetch(const struct construct *construct, const struct map_item *item) {
  if (item->mapping->shadow && item->size && !(item->type & (MAP_TO | MAP_IMPLICIT)))
    item->mapping->shadow->history->vain_fetch_at = construct->checked_place;
}
