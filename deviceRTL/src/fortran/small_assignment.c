// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// flang calls its runtime even for t = a(1:3, i). Like mathematics.c this is linked into each file,
// so that such an assignment becomes loads and stores, and its descriptors go away.
#include "fortran/descriptor.h"

enum { MOST_ELEMENTS = 16 };

EXTERN void _FortranAAssign(struct descriptor *to, const struct descriptor *from, SOURCE_LINE);

// The passes make this __builtin_constant_p, which would be answered when this file is compiled.
__attribute__((const)) bool __ompwave_is_constant(int64_t number);

INLINE int64_t count_of(const struct descriptor *array) {
  return extent_of(array, 0) * (array->rank == 2 ? extent_of(array, 1) : 1);
}

// Only elements that are aligned as their size says.
INLINE bool is_small(const struct descriptor *to, const struct descriptor *from) {
  return to->attribute != IS_ALLOCATABLE && !(to->flags & HAS_ADDENDUM) &&
         to->type != TYPE_CHARACTER && (to->rank == 1 || to->rank == 2) && from->rank == to->rank &&
         (to->element_size == 4 || to->element_size == 8) && to->type != TYPE_COMPLEX_4 &&
         to->type != TYPE_DERIVED && __ompwave_is_constant(count_of(to)) &&
         count_of(to) <= MOST_ELEMENTS;
}

// The two sides conform, so `rows` is the first extent of both.
INLINE char *place_of(const struct descriptor *array, int64_t rows, int64_t number) {
  return array->base + number % rows * array->dimensions[0].stride +
         (array->rank == 2 ? number / rows * array->dimensions[1].stride : 0);
}

// All are loaded before any is stored, for the sides may overlap.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define COPY(type)                                                                                 \
  do {                                                                                             \
    typedef type __attribute__((may_alias)) word;                                                  \
    type values[MOST_ELEMENTS];                                                                    \
    _Pragma("unroll") for (int i = 0; i < MOST_ELEMENTS; i++) if (i < count) values[i] =           \
        *(const word *)place_of(from, rows, i);                                                    \
    _Pragma("unroll") for (int i = 0; i < MOST_ELEMENTS; i++) if (i < count) *                     \
        (word *)place_of(to, rows, i) = values[i];                                                 \
  } while (0)
// NOLINTEND(bugprone-macro-parentheses)

EXTERN __attribute__((always_inline)) void
__ompwave_flang_assign(struct descriptor *to, const struct descriptor *from, SOURCE_LINE) {
  if (!is_small(to, from)) {
    _FortranAAssign(to, from, file, line);
    return;
  }
  int64_t count = count_of(to), rows = extent_of(to, 0);
  if (to->element_size == 4)
    COPY(uint32_t);
  else
    COPY(uint64_t);
}
