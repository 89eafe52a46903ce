// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Calls a mapper, and takes the components that it hands back.
#include "mapping/mappers.h"

// A mapper adds this to the position of each component's parent. Items find their parents by
// address, so the position only needs not to overflow.
EXPORT int64_t __tgt_mapper_num_components(void *handle) {
  (void)handle;
  return 0;
}

EXPORT void __tgt_push_mapper_component(void *handle, void *base, void *begin, int64_t size,
                                        int64_t type, void *name) {
  item_list_add(handle, (struct map_item){base, begin, (size_t)size, type, .name = name});
}

// clang hands a mapper's components only the direction of the map, and its other bits to some.
// The item itself stays as a pointer to them, to be passed to the kernel or attached.
void expand_mapper(struct item_list *list, struct map_item item, mapper_function *mapper) {
  const int64_t modifiers = MAP_ALWAYS | MAP_DELETE | MAP_CLOSE | MAP_HOLD | MAP_IMPLICIT;
  const int64_t not_its_own =
      MAP_DELETE | MAP_HOLD | MAP_IMPLICIT | MAP_KERNEL_ARGUMENT | MAP_RETURN_ADDRESS;
  size_t first = list->count;
  if (item.size)
    mapper(list, item.base, item.begin, (int64_t)item.size, item.type, (void *)item.name);
  for (size_t i = first; i < list->count; i++) {
    struct map_item *component = &list->items[i];
    component->type = (component->type & ~not_its_own) | (item.type & modifiers);
    component->name = component->name ? component->name : item.name;
  }
  if (list->count > first) {
    list->items[first].type |= item.type & MAP_PRESENT;
    item.begin = list->items[first].begin;
  }
  item.size = 0;
  item_list_add(list, item);
}
