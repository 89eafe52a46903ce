// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The utilities of <stdlib.h>: integer arithmetic, searching and sorting.
#include "target_common.h"

#define ARITHMETIC(prefix, type)                                                                   \
  LIBC type prefix##abs(type value) { return value < 0 ? -value : value; }                         \
  struct prefix##division {                                                                        \
    type quotient, remainder;                                                                      \
  };                                                                                               \
  LIBC struct prefix##division prefix##div(type dividend, type divisor) {                          \
    return (struct prefix##division){dividend / divisor, dividend % divisor};                      \
  }
ARITHMETIC(, int)
ARITHMETIC(l, long)
ARITHMETIC(ll, long long)
ARITHMETIC(imax, intmax_t)

typedef int comparison(const void *left, const void *right);

LIBC void *bsearch(const void *key, const void *items, size_t count, size_t size,
                   comparison *compare) {
  for (size_t low = 0, high = count; low < high;) {
    size_t middle = low + (high - low) / 2;
    int side = compare(key, (const char *)items + middle * size);
    if (side == 0)
      return (char *)items + middle * size;
    if (side < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return NULL;
}

static void swap(char *left, char *right, size_t size) {
  for (size_t i = 0; i < size; i++) {
    char byte = left[i];
    left[i] = right[i];
    right[i] = byte;
  }
}

static void sift_down(char *heap, size_t parent, size_t count, size_t size, comparison *compare) {
  for (size_t child = 2 * parent + 1; child < count; parent = child, child = 2 * parent + 1) {
    child += child + 1 < count && compare(heap + child * size, heap + (child + 1) * size) < 0;
    if (compare(heap + parent * size, heap + child * size) >= 0)
      return;
    swap(heap + parent * size, heap + child * size, size);
  }
}

// A heapsort, which needs neither memory nor recursion.
LIBC void qsort(void *items, size_t count, size_t size, comparison *compare) {
  for (size_t parent = count / 2; parent-- > 0;)
    sift_down(items, parent, count, size, compare);
  while (count-- > 1) {
    swap(items, (char *)items + count * size, size);
    sift_down(items, 0, count, size, compare);
  }
}
