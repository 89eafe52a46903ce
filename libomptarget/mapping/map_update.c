// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// `target update`: copies the parts of its items that are present, strided sections too.
#include "mapping/map_update.h"

#include "mapping/check_copies.h"
#include "mapping/map_messages.h"
#include "mapping/storage.h"
#include "mapping/transaction.h"
#include "support/array.h"

enum { MAX_DIMENSIONS = 32 };

struct section {
  char *first; // element
  const struct strided_dimension *dimensions;
  size_t rank, element_size;
  bool counts_bytes; // in its offsets, as clang 23 does
};

static bool is_one_element(const struct strided_dimension *dimension) {
  return dimension->offset == 0 && dimension->count == 1;
}

// clang 23 ends with the element's bytes. An older one's row of char may look so, but is not the
// end.
static bool is_bytes_of_element(const struct strided_dimension *last, size_t item_size) {
  return last->offset == 0 && last->stride == 1 && last->count > 1 &&
         (last->count != item_size || !is_one_element(last + 1) || last[1].stride != 1);
}

// clang gives the number of dimensions as the item's size only when the innermost length is a
// constant, and otherwise that length in bytes. Either tells which dimension is the element.
static enum status find_rank(const struct map_item *item, struct section *section) {
  const struct strided_dimension *dimensions = (const struct strided_dimension *)item->begin;
  for (size_t rank = 1; rank < MAX_DIMENSIONS; rank++) {
    const struct strided_dimension *last = &dimensions[rank];
    if (item->size == rank + 1 && is_bytes_of_element(last, item->size)) {
      *section = (struct section){NULL, dimensions, rank, last->count, true};
      return STATUS_OK;
    }
    if (is_one_element(last) &&
        (item->size == rank + 1 || item->size == last[-1].count * last->stride)) {
      *section = (struct section){NULL, dimensions, rank, last->stride, false};
      return STATUS_OK;
    }
  }
  return fail("cannot update a section of more than %d dimensions", MAX_DIMENSIONS - 1);
}

// The base of a struct's member is the struct. Where the member is in it shows only in the item
// before, which spans the members that the directive names.
static enum status find_member(const struct construct *construct, const struct map_item *item,
                               struct section *section) {
  int64_t parent = item->type >> MAP_PARENT_SHIFT;
  const struct map_item *end = construct->items + construct->count;
  if (item == construct->items || item[-1].type >> MAP_PARENT_SHIFT == parent ||
      (item + 1 < end && item[1].type >> MAP_PARENT_SHIFT == parent))
    return fail("clang does not tell where a strided section of a struct's member starts when the "
                "directive names other members too; give it a `target update` of its own");
  section->first = item[-1].begin;
  return STATUS_OK;
}

static enum status read_section(const struct construct *construct, const struct map_item *item,
                                struct section *section) {
  TRY(find_rank(item, section));
  if (item->type >> MAP_PARENT_SHIFT && !(item->type & MAP_POINTER_AND_OBJECT))
    return find_member(construct, item, section);
  // A stride is the section's step times the size of an element of that dimension. Only the
  // innermost size is known, so an outer dimension's lower bound is taken to count whole strides.
  section->first = item_base(item);
  for (size_t i = 0; i < section->rank; i++)
    section->first +=
        section->dimensions[i].offset * (section->counts_bytes   ? 1
                                         : i + 1 < section->rank ? section->dimensions[i].stride
                                                                 : section->element_size);
  return STATUS_OK;
}

static size_t section_extent(const struct section *section) {
  size_t extent = section->element_size;
  for (size_t i = 0; i < section->rank; i++) {
    if (section->dimensions[i].count == 0)
      return 0;
    extent += (section->dimensions[i].count - 1) * section->dimensions[i].stride;
  }
  return extent;
}

static enum status plan_range(struct construct *construct, const struct map_item *item, char *host,
                              size_t size) {
  while (size) {
    struct mapping *mapping = mapping_table_find(&construct->device->mappings, host, size);
    if (!mapping)
      break;
    if (host < mapping->host)
      TRY(plan_range(construct, item, host, (size_t)(mapping->host - host)));
    TRY(transaction_touch(construct, mapping));
    TRY(plan_copy(construct, mapping, host, size, item->name, item->type));
    size_t done = (size_t)(mapping->host + mapping->size - host);
    host += done;
    size -= done < size ? done : size;
  }
  return STATUS_OK;
}

static enum status plan_section(struct construct *construct, const struct map_item *item,
                                const struct section *section, size_t dimension, char *host) {
  if (dimension == section->rank)
    return plan_range(construct, item, host, section->element_size);
  const struct strided_dimension *d = &section->dimensions[dimension];
  if (dimension + 1 == section->rank && d->stride == section->element_size)
    return plan_range(construct, item, host, d->count * d->stride);
  for (uint64_t i = 0; i < d->count; i++)
    TRY(plan_section(construct, item, section, dimension + 1, host + i * d->stride));
  return STATUS_OK;
}

static enum status check_presence(struct construct *construct, struct map_item *item) {
  struct mapping *mapping = item_find(&construct->device->mappings, item);
  item->mapping = mapping;
  note_mapping(construct, mapping ? MAPPING_FOUND : MAPPING_ABSENT, item);
  if (!(item->type & MAP_PRESENT) || shares_host_memory(construct->device))
    return STATUS_OK;
  if (!mapping)
    return fail_not_present(construct, item);
  if (item->size && !mapping_contains(mapping, item->begin, item->size))
    return fail_extension(construct, item, mapping);
  return STATUS_OK;
}

static bool moves(const struct map_item *item, int64_t direction) {
  return item->type & direction && item_is_mapped(item);
}

static enum status plan_update(struct construct *construct, const struct section *sections,
                               int64_t direction) {
  for (size_t i = 0; i < construct->count; i++) {
    struct map_item *item = &construct->items[i];
    // An item without a direction spans a struct's members or a mapper's array.
    if (moves(item, direction) || (item->type & MAP_PRESENT && !(item->type & (MAP_TO | MAP_FROM))))
      TRY(check_presence(construct, item));
    if (!moves(item, direction) || item->size == 0)
      continue;
    TRY(item->type & MAP_STRIDED ? plan_section(construct, item, &sections[i], 0, item->begin)
                                 : plan_range(construct, item, item->begin, item->size));
  }
  return STATUS_OK;
}

static enum status update_one_way(struct construct *construct, const struct section *sections,
                                  int64_t direction) {
  transaction_begin(construct);
  enum status status = plan_update(construct, sections, direction);
  transaction_end(construct);
  if (status == STATUS_OK && construct->checked_place)
    check_update_presence(construct, direction);
  if (status == STATUS_OK)
    status = make_copies(construct, direction);
  if (status == STATUS_OK)
    status = queue_wait(construct->queue);
  pthread_mutex_lock(&construct->device->mappings.lock);
  copy_list_clear(&construct->copies);
  pthread_mutex_unlock(&construct->device->mappings.lock);
  return status;
}

// A strided item becomes the range from its first element to its last.
static enum status update(struct construct *construct, struct section *sections) {
  int64_t directions = 0;
  for (size_t i = 0; i < construct->count; i++) {
    struct map_item *item = &construct->items[i];
    directions |= item->type;
    if (item->type & MAP_STRIDED) {
      TRY(read_section(construct, item, &sections[i]));
      item->begin = sections[i].first;
      item->size = section_extent(&sections[i]);
    }
  }
  if (directions & MAP_TO)
    TRY(update_one_way(construct, sections, MAP_TO));
  return directions & MAP_FROM ? update_one_way(construct, sections, MAP_FROM) : STATUS_OK;
}

enum status map_update(struct construct *construct) {
  struct section *sections = calloc(construct->count + 1, sizeof *sections);
  if (!sections)
    return out_of_host_memory();
  enum status status = update(construct, sections);
  free(sections);
  return status;
}
