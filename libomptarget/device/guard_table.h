// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The host's end of the table in which kernels look up addresses: see ompwave/sanitizer_abi.h. One
// thread at a time uses it. Kernels may run meanwhile, and no change touches the cells of memory
// other than the caller's. Each function waits for its writes.
#ifndef OMPWAVE_GUARD_TABLE_H
#define OMPWAVE_GUARD_TABLE_H

#include "plugin.h"

struct guard_table;

struct address_range {
  uintptr_t start, end;
};

// It lasts as long as the process. `root` is what the device library gets.
enum status guard_table_create(const struct plugin *plugin, struct plugin_device *device,
                               struct guard_table **table, const uint64_t **root);

// Forbids the whole cells of `block`, which are clear, except for `object`. That is at least a cell
// away from their ends.
enum status guard_around(struct guard_table *table, struct address_range block,
                         struct address_range object);
// Forbids or clears the whole cells of `block`.
enum status guard_whole(struct guard_table *table, struct address_range block, bool is_forbidden);

#endif
