// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One list item of a construct, or one component of a mapper.
#ifndef OMPWAVE_MAP_ITEM_H
#define OMPWAVE_MAP_ITEM_H

#include "device/mapping_table.h"
#include "support/clang_abi.h"

// A map type of the runtime's own: the pointer of a MAP_POINTER_AND_OBJECT item.
#define MAP_IMPLIED (INT64_C(1) << 45)

struct map_item {
  char *base, *begin;
  size_t size;
  int64_t type;
  const char *name;
  void **base_slot; // where the program expects a MAP_RETURN_ADDRESS
  // Null if it is not present. That of a MAP_IS_PRIVATE item is in no table. It outlasts the
  // transaction only in a target region.
  struct mapping *mapping;
  bool is_creator, is_remover; // of its mapping
};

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
