// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Expands an item that has a user-defined mapper into its components.
#ifndef OMPWAVE_MAPPERS_H
#define OMPWAVE_MAPPERS_H

#include "mapping/item_list.h"

// What clang makes of `declare mapper`.
typedef void mapper_function(void *handle, void *base, void *begin, int64_t size, int64_t type,
                             void *name);

void expand_mapper(struct item_list *list, struct map_item item, mapper_function *mapper);

#endif
