// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A construct's list of items while it is being put together.
#ifndef OMPWAVE_ITEM_LIST_H
#define OMPWAVE_ITEM_LIST_H

#include "mapping/map_item.h"
#include "support/array.h"

struct item_list {
  struct map_item *items;
  size_t count;
  enum status status; // kept for the end, since a mapper's calls cannot fail
};

static inline void item_list_add(struct item_list *list, struct map_item item) {
  struct map_item *grown = array_grow(list->items, list->count, sizeof item);
  if (!grown) {
    list->status = out_of_host_memory();
    return;
  }
  list->items = grown;
  list->items[list->count++] = item;
}

#endif
