// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The mapping table, a balanced tree of ranges, and the attached pointers of a mapping.
#include "device/mapping_table.h"

#include "support/array.h"

#include <assert.h>
#include <search.h>
#include <string.h>

// A search passes both neighbours of a range that it does not find.
struct probe {
  uintptr_t first, last;
  struct mapping *below, *above;
};

static int compare_probe(const void *key, const void *node) {
  struct probe *probe = (struct probe *)key;
  struct mapping *mapping = (struct mapping *)node;
  if (probe->last < (uintptr_t)mapping->host) {
    probe->above = mapping;
    return -1;
  }
  if (probe->first > (uintptr_t)mapping->host + (mapping->size - 1)) {
    probe->below = mapping;
    return 1;
  }
  return 0;
}

static int compare_mappings(const void *left, const void *right) {
  uintptr_t a = (uintptr_t)((const struct mapping *)left)->host;
  uintptr_t b = (uintptr_t)((const struct mapping *)right)->host;
  return (a > b) - (a < b);
}

static struct mapping *search(const struct mapping_table *table, struct probe *probe) {
  struct mapping **node = (struct mapping **)tfind(probe, &table->root, compare_probe);
  return node ? *node : NULL;
}

struct mapping *mapping_table_find(const struct mapping_table *table, const void *host,
                                   size_t size) {
  struct probe probe = {.first = (uintptr_t)host};
  if (__builtin_add_overflow(probe.first, size ? size - 1 : 0, &probe.last))
    probe.last = UINTPTR_MAX;
  return search(table, &probe);
}

struct mapping *mapping_table_find_pointee(const struct mapping_table *table, const void *host) {
  struct probe probe = {.first = (uintptr_t)host, .last = (uintptr_t)host};
  struct mapping *found = search(table, &probe);
  if (found || !host)
    return found;
  if (probe.above && (uintptr_t)probe.above->base <= probe.first)
    return probe.above;
  if (probe.below && (uintptr_t)probe.below->base >= probe.first)
    return probe.below;
  return NULL;
}

enum status mapping_table_insert(struct mapping_table *table, struct mapping *mapping) {
  assert(mapping->size > 0);
  return tsearch(mapping, &table->root, compare_mappings) ? STATUS_OK : out_of_host_memory();
}

void mapping_table_remove(struct mapping_table *table, struct mapping *mapping) {
  // A region that ends waits for its mappings to be settled.
  while (mapping->counts[COUNT_REGIONS])
    pthread_cond_wait(&table->changed, &table->lock);
  mapping_set_state(table, mapping, MAPPING_LEAVING);
  while (mapping->copies)
    pthread_cond_wait(&table->changed, &table->lock);
  tdelete(mapping, &table->root, compare_mappings);
  mapping_set_state(table, mapping, MAPPING_SETTLED);
}

struct walk {
  void (*callback)(struct mapping *mapping, void *context);
  void *context;
};

static void walk_node(const void *node, VISIT order, void *closure) {
  const struct walk *walk = closure;
  if (order == postorder || order == leaf)
    walk->callback(*(struct mapping *const *)node, walk->context);
}

void mapping_table_each(const struct mapping_table *table,
                        void (*callback)(struct mapping *mapping, void *context), void *context) {
  twalk_r(table->root, walk_node, &(struct walk){callback, context});
}

void mapping_set_state(struct mapping_table *table, struct mapping *mapping,
                       enum mapping_state state) {
  assert(mapping->state == MAPPING_SETTLED || table->unsettled > 0);
  table->unsettled -= mapping->state != MAPPING_SETTLED;
  table->unsettled += state != MAPPING_SETTLED;
  mapping->state = state;
  if (state == MAPPING_SETTLED)
    pthread_cond_broadcast(&table->changed);
}

enum status mapping_create(void *host, size_t size, const char *name, struct mapping **mapping) {
  name = name ? name : "";
  size_t name_size = strlen(name) + 1;
  *mapping = malloc(sizeof **mapping + name_size);
  if (!*mapping)
    return out_of_host_memory();
  **mapping = (struct mapping){.host = host, .size = size, .base = host};
  memcpy((*mapping)->name, name, name_size);
  return STATUS_OK;
}

void mapping_destroy(struct mapping *mapping) {
  assert(mapping->copies == 0 && mapping->counts[COUNT_REGIONS] == 0);
  free(mapping->attachments);
  free(mapping->shadow);
  free(mapping);
}

// How many attached pointers start below `address`.
static size_t attachments_below(const struct mapping *mapping, uintptr_t address) {
  size_t low = 0, high = mapping->attachment_count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if ((uintptr_t)mapping->attachments[middle].host < address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

enum status mapping_attach(struct mapping *mapping, void *host, void *device_value, bool *changed) {
  size_t count = mapping->attachment_count, at = attachments_below(mapping, (uintptr_t)host);
  if (at < count && mapping->attachments[at].host == host) {
    *changed = mapping->attachments[at].device_value != device_value;
  } else {
    struct attachment *grown = array_grow(mapping->attachments, count, sizeof *grown);
    if (!grown)
      return out_of_host_memory();
    memmove(grown + at + 1, grown + at, (count - at) * sizeof *grown);
    mapping->attachments = grown;
    mapping->attachment_count++;
    *changed = true;
  }
  mapping->attachments[at] = (struct attachment){host, device_value};
  return STATUS_OK;
}

const struct attachment *mapping_attachments_in(const struct mapping *mapping, const void *host,
                                                size_t size, size_t *count) {
  size_t first = attachments_below(mapping, (uintptr_t)host - (sizeof(void *) - 1));
  *count = attachments_below(mapping, (uintptr_t)host + size) - first;
  return *count ? mapping->attachments + first : NULL;
}
