// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Puts back what clang leaves out of, or gets wrong in, the arrays of a construct's map clauses.
#ifndef OMPWAVE_CLANG_REPAIRS_H
#define OMPWAVE_CLANG_REPAIRS_H

#include "mapping/item_list.h"

// The base and the map type that the item at `index` should have had.
char *repaired_base(const struct map_arrays *arrays, int32_t index);
int64_t repaired_type(const struct map_arrays *arrays, int32_t index);

// For a data directive: adds an item for each pointer that clang has folded into its section's.
void add_implied_pointers(struct item_list *list, const struct map_arrays *arrays);

#endif
