// Turns clang's arrays into a construct's list of items, and holds what the mapping steps share.
#include "construct.h"

#include "array.h"
#include "map_messages.h"
#include "report.h"

#include <string.h>

typedef void mapper_function(void *handle, void *base, void *begin, int64_t size, int64_t type,
                             void *name);

static void add_item(struct construct *construct, struct map_item item) {
  struct map_item *grown = array_grow(construct->items, construct->count, sizeof item);
  if (!grown) {
    construct->expansion = out_of_host_memory();
    return;
  }
  construct->items = grown;
  construct->items[construct->count++] = item;
}

// A mapper adds this to the position of each component's parent. Items find their parents by
// address, so the position only needs not to overflow.
EXPORT int64_t __tgt_mapper_num_components(void *handle) {
  (void)handle;
  return 0;
}

EXPORT void __tgt_push_mapper_component(void *handle, void *base, void *begin, int64_t size,
                                        int64_t type, void *name) {
  add_item(handle, (struct map_item){base, begin, (size_t)size, type, .name = name});
}

// clang hands a mapper's components only the direction of the map, and its other bits to some.
// The item itself stays as a pointer to them, to be passed to the kernel or attached.
static void expand_mapper(struct construct *construct, struct map_item item,
                          mapper_function *mapper) {
  const int64_t modifiers = MAP_ALWAYS | MAP_DELETE | MAP_CLOSE | MAP_HOLD | MAP_IMPLICIT;
  const int64_t not_its_own =
      MAP_DELETE | MAP_HOLD | MAP_IMPLICIT | MAP_KERNEL_ARGUMENT | MAP_RETURN_ADDRESS;
  size_t first = construct->count;
  if (item.size)
    mapper(construct, item.base, item.begin, (int64_t)item.size, item.type, (void *)item.name);
  for (size_t i = first; i < construct->count; i++) {
    struct map_item *component = &construct->items[i];
    component->type = (component->type & ~not_its_own) | (item.type & modifiers);
    component->name = component->name ? component->name : item.name;
  }
  if (construct->count > first) {
    construct->items[first].type |= item.type & MAP_PRESENT;
    item.begin = construct->items[first].begin;
  }
  item.size = 0;
  add_item(construct, item);
}

// clang 19 folds map(p, p[0:n]) into one item. A kernel gets such a pointer as an argument, but a
// data directive must leave it present.
static void add_implied_pointers(struct construct *construct, const struct map_arrays *arrays) {
  for (int32_t i = 0; i < arrays->count; i++) {
    int64_t type = arrays->types[i];
    if ((type & (MAP_POINTER_AND_OBJECT | MAP_RETURN_ADDRESS)) == MAP_POINTER_AND_OBJECT &&
        type >> MAP_PARENT_SHIFT == 0)
      add_item(construct, (struct map_item){arrays->bases[i], arrays->bases[i], sizeof(void *),
                                            .type = MAP_IMPLIED | MAP_TO | (type & MAP_HOLD)});
  }
}

// The item that spans a struct's members makes their storage, and clang leaves `close` off it.
static int64_t closeness_of_members(const struct map_arrays *arrays, int32_t parent) {
  int64_t close = 0;
  for (int32_t i = parent + 1;
       i < arrays->count && arrays->types[i] >> MAP_PARENT_SHIFT == parent + 1; i++)
    if (!(arrays->types[i] & MAP_POINTER_AND_OBJECT))
      close |= arrays->types[i] & MAP_CLOSE;
  return close;
}

// For a member that is a C++ reference, clang gives the struct as the base in place of the member.
// That shows when the base is not among the mapped members, and the reference is the one of them
// that holds the object's address.
static char *true_base(const struct map_arrays *arrays, int32_t index) {
  char *base = arrays->bases[index];
  int64_t type = arrays->types[index], parent = (type >> MAP_PARENT_SHIFT) - 1;
  if ((type & (MAP_POINTER_AND_OBJECT | MAP_LITERAL)) != MAP_POINTER_AND_OBJECT || parent < 0 ||
      parent >= index || base != arrays->bases[parent] || base == arrays->begins[parent])
    return base;
  char *members = arrays->begins[parent], *end = members + arrays->sizes[parent];
  for (char *at = base; at + sizeof(void *) <= end; at += sizeof(void *))
    if (at >= members && memcmp(at, (void *)&arrays->begins[index], sizeof(void *)) == 0)
      return at;
  return base;
}

static enum status list_items(struct construct *construct, const struct map_arrays *arrays) {
  for (int32_t i = 0; i < arrays->count; i++) {
    struct map_item item = {.base = true_base(arrays, i),
                            .begin = arrays->begins[i],
                            .size = (size_t)arrays->sizes[i],
                            .type = arrays->types[i] | closeness_of_members(arrays, i),
                            .name = arrays->names ? arrays->names[i] : NULL,
                            .base_slot = &arrays->bases[i]};
    if (arrays->sizes[i] < 0)
      return fail("cannot map %s: the section has a negative length",
                  describe_variable(item.name, item.begin, item.size).text);
    if (arrays->mappers && arrays->mappers[i] && item_is_mapped(&item) &&
        !(item.type & MAP_STRIDED))
      expand_mapper(construct, item, (mapper_function *)arrays->mappers[i]);
    else
      add_item(construct, item);
  }
  if (construct->kind == REGION_ENTER_DATA || construct->kind == REGION_EXIT_DATA)
    add_implied_pointers(construct, arrays);
  return construct->expansion;
}

enum status construct_begin(struct construct *construct, enum region_kind kind, struct queue *queue,
                            const struct call_site *site, const struct map_arrays *arrays) {
  *construct = (struct construct){
      .device = queue->device, .queue = queue, .kind = kind, .location = site->location};
  if (observed())
    construct->observed =
        observe_region_begin(&(struct region_facts){.kind = kind,
                                                    .nowait = site->nowait,
                                                    .device = queue->device->number,
                                                    .location = site->location,
                                                    .return_address = site->return_address,
                                                    .map_count = arrays->count,
                                                    .map_begins = arrays->begins,
                                                    .map_sizes = arrays->sizes,
                                                    .map_types = arrays->types,
                                                    .map_names = arrays->names});
  construct->copies = (struct copy_list){.queue = queue, .observed = construct->observed};
  return list_items(construct, arrays);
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
  show_table(construct);
  if (construct->observed)
    observe_region_end(construct->observed);
  copy_list_destroy(&construct->copies);
  free(construct->items);
}

void construct_abort(struct construct *construct) {
  show_table(construct);
  exit_with_failure(construct->location);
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
void visit_begin(struct construct *construct) {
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
  construct->visit = ++table->visits;
}

void visit_end(struct construct *construct) {
  pthread_mutex_unlock(&construct->device->mappings.lock);
}

enum status visit_mapping(struct construct *construct, struct mapping *mapping) {
  if (mapping->visit == construct->visit)
    return STATUS_OK;
  mapping->visit = construct->visit;
  mapping->counted = 0;
  if (!mapping->arriving || mapping->arriving == construct->queue)
    return STATUS_OK;
  construct->queue->has_work = true;
  return construct->device->plugin->follow_event(construct->queue->handle,
                                                 mapping->arriving->arrival);
}

bool visit_takes_count(const struct construct *construct, const struct map_item *item,
                       enum mapping_count *count) {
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
                      const char *name) {
  char *end = host + size, *mapping_end = mapping->host + mapping->size;
  host = host > mapping->host ? host : mapping->host;
  end = end < mapping_end ? end : mapping_end;
  if (host >= end || mapping->device == mapping->host)
    return STATUS_OK;
  return copy_list_add(&construct->copies,
                       (struct copy){host, mapping_translate(mapping, host), (size_t)(end - host),
                                     mapping, .name = name});
}
