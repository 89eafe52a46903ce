// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reads the table in which clang lists a library's kernels and device variables, in clang 19's
// layout or in that of clang 20 and later.
#ifndef OMPWAVE_ENTRY_TABLE_H
#define OMPWAVE_ENTRY_TABLE_H

#include "ompwave/status.h"

#include <stddef.h>
#include <stdint.h>

enum entry_kind {
  ENTRY_KERNEL,
  ENTRY_VARIABLE,
  ENTRY_INDIRECT_FUNCTION, // `name` is a device variable that holds the function's address
};

// The pointers are as the table has them: parsing follows none.
struct entry {
  enum entry_kind kind;
  void *address; // on the host; for a kernel, the region's identifier
  const char *name;
  size_t size;
};

struct entry_table {
  struct entry *entries; // sorted by address, each address once; the caller frees them
  size_t count;
  uint64_t requirements; // the bits of the library's `requires` directives
};

enum status entry_table_parse(const void *bytes, size_t size, struct entry_table *table);

// Null if no entry has this address.
const struct entry *entry_table_find(const struct entry_table *table, const void *address);

#endif
