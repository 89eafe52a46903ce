// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reads both sides of a mapping, and compares them with its shadow.
#include "checks/shadow.h"

#include "support/host_memory.h"

#include <malloc.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { WORD = sizeof(uint64_t) };

// The last buffer is kept: fresh pages would cost more than the comparison.
static void *_Atomic spare_buffer;

static char *take_buffer(size_t size) {
  void *buffer = atomic_exchange(&spare_buffer, NULL);
  if (buffer && malloc_usable_size(buffer) >= size)
    return buffer;
  free(buffer);
  return checks_allocate(size);
}

static void give_buffer_back(char *buffer) { free(atomic_exchange(&spare_buffer, buffer)); }

void shadow_create(struct mapping *mapping, struct history *history) {
  struct shadow *shadow = checks_allocate(sizeof *shadow + 2 * mapping->size);
  shadow->history = history;
  shadow->host = shadow->bytes;
  shadow->device = shadow->bytes + mapping->size;
  history->live_count++;
  if (mapping->is_exposed)
    history->is_exposed = true;
  mapping->shadow = shadow;
}

struct range range_in(const struct mapping *mapping, const char *host, size_t size) {
  uintptr_t first = (uintptr_t)mapping->host, last = first + mapping->size;
  uintptr_t start = MIN(MAX((uintptr_t)host, first), last);
  return (struct range){start - first, MAX(MIN((uintptr_t)host + size, last), start) - first};
}

static size_t size_of(struct range range) { return range.end - range.start; }

static void hide_attachments(const struct view *view, struct mapping_table *table) {
  const struct mapping *mapping = view->mapping;
  size_t count;
  pthread_mutex_lock(&table->lock);
  const struct attachment *attachments = mapping_attachments_in(
      mapping, mapping->host + view->range.start, size_of(view->range), &count);
  for (size_t i = 0; i < count; i++) {
    struct range pointer = range_in(mapping, attachments[i].host, sizeof(void *));
    size_t start = MAX(pointer.start, view->range.start) - view->range.start;
    size_t end = MIN(pointer.end, view->range.end) - view->range.start;
    memcpy(view->host + start, view->device + start, end - start);
  }
  pthread_mutex_unlock(&table->lock);
}

static enum status read_device(const struct view *view, struct queue *queue) {
  const char *device = view->mapping->device + view->range.start;
  TRY(queue_wait(queue));
  if (view->mapping->storage == STORAGE_ARENA_PINNED) {
    memcpy(view->device, device, size_of(view->range));
    return STATUS_OK;
  }
  TRY(queue_copy_to_host(queue, view->device, device, size_of(view->range), NULL));
  return queue_wait(queue);
}

enum status view_open(struct view *view, struct queue *queue, struct mapping *mapping,
                      struct range range) {
  size_t size = size_of(range);
  char *bytes = take_buffer(2 * size + 1);
  *view = (struct view){mapping, range, bytes, bytes + size};
  enum status status = read_device(view, queue);
  if (status != STATUS_OK) {
    view_close(view);
    return status;
  }
  if (!read_host_memory(view->host, mapping->host + range.start, size))
    memcpy(view->host, mapping->shadow->host + range.start, size);
  hide_attachments(view, &queue->device->mappings);
  return STATUS_OK;
}

void view_close(struct view *view) {
  give_buffer_back(view->host);
  view->host = view->device = NULL;
}

static const char *host_at(const struct view *view, size_t offset) {
  return view->host + (offset - view->range.start);
}

static const char *device_at_offset(const struct view *view, size_t offset) {
  return view->device + (offset - view->range.start);
}

void view_keep_host(const struct view *view, struct range range) {
  struct shadow *shadow = view->mapping->shadow;
  memcpy(shadow->host + range.start, host_at(view, range.start), size_of(range));
  shadow->differs_since = 0;
}

bool view_keep_device(const struct view *view, struct range range) {
  char *kept = view->mapping->shadow->device + range.start;
  if (memcmp(kept, device_at_offset(view, range.start), size_of(range)) == 0)
    return false;
  memcpy(kept, device_at_offset(view, range.start), size_of(range));
  return true;
}

enum status shadow_fill(struct mapping *mapping, struct queue *queue) {
  struct view view;
  TRY(view_open(&view, queue, mapping, whole_of(mapping)));
  view_keep_host(&view, view.range);
  view_keep_device(&view, view.range);
  view_close(&view);
  mapping->shadow->is_filled = true;
  return STATUS_OK;
}

static uint64_t load(const char *bytes, size_t size) {
  uint64_t value = 0;
  if (size == WORD)
    memcpy(&value, bytes, WORD);
  else
    memcpy(&value, bytes, size);
  return value;
}

struct tally view_count(const struct view *view, struct range range,
                        bool (*matches)(const struct word *word)) {
  const struct shadow *shadow = view->mapping->shadow;
  struct tally tally = {0};
  for (size_t at = range.start, size; at < range.end; at += size, tally.words++) {
    size = MIN(WORD - (uintptr_t)(view->mapping->host + at) % WORD, range.end - at);
    struct word word = {load(host_at(view, at), size), load(shadow->host + at, size),
                        load(device_at_offset(view, at), size), load(shadow->device + at, size)};
    // Asking takes a system call, and once one word has matched the rest only add to the count.
    if (!matches(&word) || (!tally.matches && is_address(word.host)))
      continue;
    if (tally.matches++ == 0)
      tally.first = at;
  }
  return tally;
}

bool view_is_cleared(const struct view *view, struct range range) {
  const char *bytes = host_at(view, range.start);
  size_t size = size_of(range);
  if (size < 2 || memcmp(bytes, bytes + 1, size - 1) == 0)
    return true;
  if (size < WORD || memcmp(bytes, bytes + WORD, size - WORD) != 0)
    return false;
  double as_double;
  float as_floats[2];
  memcpy(&as_double, bytes, sizeof as_double);
  memcpy(as_floats, bytes, sizeof as_floats);
  return signbit(as_double) || isnan(as_double) || (isnan(as_floats[0]) && isnan(as_floats[1]));
}

bool shadow_differs_on_host(const struct mapping *mapping) {
  char *bytes = take_buffer(mapping->size);
  bool differs = read_host_memory(bytes, mapping->host, mapping->size) &&
                 memcmp(bytes, mapping->shadow->host, mapping->size) != 0;
  give_buffer_back(bytes);
  return differs;
}
