// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// clang's ident_t: where a construct stands in the source.
#ifndef OMPWAVE_IDENT_H
#define OMPWAVE_IDENT_H

#include <stddef.h>
#include <stdint.h>

struct ident {
  int32_t reserved;
  int32_t flags;
  int32_t reserved_flags;
  int32_t location_length;
  const char *location; // ";file;function;line;column;;"
};
_Static_assert(offsetof(struct ident, location) == 16, "clang's ident_t");

#endif
