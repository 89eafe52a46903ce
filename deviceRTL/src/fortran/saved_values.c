// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Where forall and where keep their values and their variables, until all have been evaluated.
#include "fortran/assignment.h"
#include "libc/malloc.h"

struct list {
  struct descriptor **items;
  uint64_t count, capacity;
};

static struct list *make_list(void) {
  struct list *list = __ompwave_allocate_bytes(sizeof *list);
  *list = (struct list){0};
  return list;
}

static NOINLINE void append(struct list *list, struct descriptor *item) {
  if (list->count == list->capacity) {
    list->capacity = 2 * list->capacity + 8;
    char *larger = __ompwave_allocate_bytes(list->capacity * sizeof(void *));
    __ompwave_copy_element(larger, (const char *)list->items, list->count * sizeof(void *));
    free((void *)list->items);
    list->items = (struct descriptor **)larger;
  }
  list->items[list->count++] = item;
}

static NOINLINE void destroy(struct list *list, bool has_values) {
  for (uint64_t i = 0; i < list->count; i++)
    if (has_values)
      __ompwave_discard(list->items[i]);
    else
      free(list->items[i]);
  free((void *)list->items);
  free(list);
}

EXTERN struct list *_FortranACreateValueStack(SOURCE_LINE) { return make_list(); }
EXTERN struct list *_FortranACreateDescriptorStack(SOURCE_LINE) { return make_list(); }

EXTERN void _FortranAPushValue(struct list *list, const struct descriptor *value) {
  append(list, __ompwave_save(value));
}

EXTERN void _FortranAPushDescriptor(struct list *list, const struct descriptor *variable) {
  struct descriptor *copy = __ompwave_allocate_bytes(descriptor_size(variable));
  __ompwave_copy_descriptor(copy, variable);
  append(list, copy);
}

EXTERN void _FortranAValueAt(const struct list *list, uint64_t place, struct descriptor *result) {
  __ompwave_copy_descriptor(result, list->items[place]);
}

EXTERN void _FortranADescriptorAt(const struct list *list, uint64_t place,
                                  struct descriptor *result) {
  __ompwave_copy_descriptor(result, list->items[place]);
}

EXTERN void _FortranADestroyValueStack(struct list *list) { destroy(list, true); }
EXTERN void _FortranADestroyDescriptorStack(struct list *list) { destroy(list, false); }
