// One execution of a target construct or data directive: its list items, with mappers expanded, and
// the steps that map them.
//
// A construct goes through its items under the table's lock, in one visit that changes each count
// at most once, and makes its copies outside the lock. Meanwhile other constructs wait for the
// mappings that it is filling or taking back, and for nothing else: never for its kernel.
#ifndef OMPWAVE_CONSTRUCT_H
#define OMPWAVE_CONSTRUCT_H

#include "clang_abi.h"
#include "copy_list.h"

// A map type of the runtime's own: the pointer of a MAP_POINTER_AND_OBJECT item.
#define MAP_IMPLIED (INT64_C(1) << 45)

struct map_item {
  char *base, *begin;
  size_t size;
  int64_t type;
  const char *name;
  void **base_slot; // where the program expects a MAP_RETURN_ADDRESS
  // Null if it is not present. That of a MAP_IS_PRIVATE item is in no table. It outlasts the visit
  // only in a target region.
  struct mapping *mapping;
  bool is_creator, is_remover; // of its mapping
};

struct construct {
  struct device *device;
  struct queue *queue;
  struct observed_region *observed; // may be null
  enum region_kind kind;
  const char *location;
  struct map_item *items;
  size_t count;
  enum status expansion; // of the mappers, whose calls cannot fail
  struct copy_list copies;

  uint64_t visit;
  bool has_created;    // a mapping, or a private copy
  bool has_reattached; // a pointer without a new mapping, whose event others could follow
  bool in_place;       // the kernel uses its small maps in pinned memory
  struct pack *pack;   // null if nothing is packed
};

// Where a construct comes from.
struct call_site {
  const char *location;
  const void *return_address;
  bool nowait;
};

// Works on `queue`, which stays the caller's.
enum status construct_begin(struct construct *construct, enum region_kind kind, struct queue *queue,
                            const struct call_site *site, const struct map_arrays *arrays);
// The queue is idle.
void construct_end(struct construct *construct);
// Ends the program with this thread's failure message.
_Noreturn void construct_abort(struct construct *construct);

// In a target region the copies are only queued; otherwise each of these is complete on return.
enum status map_enter(struct construct *construct);
enum status map_exit(struct construct *construct);
enum status map_update(struct construct *construct);

// For a target region, after its launch: queues a copy of the small results, which map_exit uses if
// no other construct has touched them, so that one wait serves the kernel and the copy.
enum status map_prefetch(struct construct *construct);

// The rest is for those steps.

// Takes the table's lock, waits until no item touches an unsettled mapping, and starts a visit.
void visit_begin(struct construct *construct);
void visit_end(struct construct *construct);
// Stamps the mapping, and has the queue follow the copies that are still filling it.
enum status visit_mapping(struct construct *construct, struct mapping *mapping);
// True the first time that this visit asks for the item's count in its mapping.
bool visit_takes_count(const struct construct *construct, const struct map_item *item,
                       enum mapping_count *count);

// Adds the part of the range that lies in the mapping to the construct's copies.
enum status plan_copy(struct construct *construct, struct mapping *mapping, char *host, size_t size,
                      const char *name);

void note_mapping(const struct construct *construct, enum mapping_event event,
                  const struct map_item *item);

// The base of the item's own storage, which for a pointer and its object is the pointer's value.
static inline char *item_base(const struct map_item *item) {
  return item->type & MAP_POINTER_AND_OBJECT ? *(char **)item->base : item->base;
}

// What stands for the item on the device. A pointer to nothing that is mapped keeps its value.
static inline void *item_on_device(const struct map_item *item) {
  return item->mapping ? mapping_translate(item->mapping, item_base(item)) : item_base(item);
}

// Whether the item has storage in the table, or a pointer into such storage.
static inline bool item_is_mapped(const struct map_item *item) {
  return !(item->type & (MAP_LITERAL | MAP_IS_PRIVATE | MAP_ATTACH));
}

// The mapping that such an item overlaps or points to, or null.
static inline struct mapping *item_find(const struct mapping_table *table,
                                        const struct map_item *item) {
  return item->size ? mapping_table_find(table, item->begin, item->size)
                    : mapping_table_find_pointee(table, item->begin);
}

#endif
