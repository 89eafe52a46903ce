// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Arrays on the heap that grow by one element at a time.
#ifndef OMPWAVE_ARRAY_H
#define OMPWAVE_ARRAY_H

#include "ompwave/status.h"

#include <stdlib.h>

// The array, perhaps moved, with room for one more than its `count` elements; null if there is no
// memory. The capacity follows from the count, so callers keep none.
static inline void *array_grow(void *array, size_t count, size_t element_size) {
  enum { FIRST_CAPACITY = 8 };
  if (count == 0)
    return realloc(array, FIRST_CAPACITY * element_size);
  if (count < FIRST_CAPACITY || (count & (count - 1)))
    return array;
  return reallocarray(array, 2 * count, element_size);
}

#endif
