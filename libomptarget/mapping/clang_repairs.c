// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One repair for each of clang's faults.
#include "mapping/clang_repairs.h"

#include <string.h>

// clang 19 folds map(p, p[0:n]) into one item. A kernel gets such a pointer as an argument, but a
// data directive must leave it present.
void add_implied_pointers(struct item_list *list, const struct map_arrays *arrays) {
  for (int32_t i = 0; i < arrays->count; i++) {
    int64_t type = arrays->types[i];
    if ((type & (MAP_POINTER_AND_OBJECT | MAP_RETURN_ADDRESS)) == MAP_POINTER_AND_OBJECT &&
        type >> MAP_PARENT_SHIFT == 0)
      item_list_add(list, (struct map_item){arrays->bases[i], arrays->bases[i], sizeof(void *),
                                            .type = MAP_IMPLIED | MAP_TO | (type & MAP_HOLD)});
  }
}

// The item that spans a struct's members makes their storage, and clang leaves `close` off it.
int64_t repaired_type(const struct map_arrays *arrays, int32_t parent) {
  int64_t type = arrays->types[parent];
  for (int32_t i = parent + 1;
       i < arrays->count && arrays->types[i] >> MAP_PARENT_SHIFT == parent + 1; i++)
    if (!(arrays->types[i] & MAP_POINTER_AND_OBJECT))
      type |= arrays->types[i] & MAP_CLOSE;
  return type;
}

// For a member that is a C++ reference, clang gives the struct as the base in place of the member.
// That shows when the base is not among the mapped members, and the reference is the one of them
// that holds the object's address.
char *repaired_base(const struct map_arrays *arrays, int32_t index) {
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
