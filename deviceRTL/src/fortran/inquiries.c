// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The intrinsics that ask for an array's shape, where flang does not know its rank or DIM.
#include "fortran/derived_types.h"

EXTERN bool _FortranAIsContiguous(const struct descriptor *array) {
  return __ompwave_is_contiguous(array);
}

EXTERN int64_t _FortranASize(const struct descriptor *array, SOURCE_LINE) {
  return __ompwave_element_count(array);
}

EXTERN int64_t _FortranASizeDim(const struct descriptor *array, int dim, SOURCE_LINE) {
  return extent_of(array, dimension_for(dim, array->rank));
}

EXTERN int64_t _FortranALboundDim(const struct descriptor *array, int dim, SOURCE_LINE) {
  struct dimension dimension = array->dimensions[dimension_for(dim, array->rank)];
  return dimension.extent ? dimension.lower : 1;
}

EXTERN bool _FortranAIsAssumedSize(const struct descriptor *array) {
  return array->rank > 0 && extent_of(array, array->rank - 1) < 0;
}

// GPUs keep the low bytes first.
#define FOR_EACH_DIMENSION(name, expression)                                                       \
  EXTERN void _FortranA##name(char *result, const struct descriptor *array, int kind,              \
                              SOURCE_LINE) {                                                       \
    for (int i = 0; i < array->rank; i++, result += kind) {                                        \
      struct dimension each = array->dimensions[i];                                                \
      __int128 value = (expression);                                                               \
      __ompwave_copy_element(result, (const char *)&value, kind);                                  \
    }                                                                                              \
  }
FOR_EACH_DIMENSION(Shape, each.extent)
FOR_EACH_DIMENSION(Lbound, each.extent ? each.lower : 1)
FOR_EACH_DIMENSION(Ubound, each.extent ? each.lower + each.extent - 1 : 0)

// For an argument of assumed rank.
EXTERN void _FortranACopyAndUpdateDescriptor(struct descriptor *to, const struct descriptor *from,
                                             const struct derived_type *type, uint8_t attribute,
                                             int lower_bounds) {
  enum { KEPT, ONES, ZEROS };
  __ompwave_copy_descriptor(to, from);
  to->attribute = attribute;
  if (type && to->flags & HAS_ADDENDUM) {
    addendum_of(to)->type = type;
    to->element_size = __ompwave_size_of_type(type);
  }
  for (int i = 0; lower_bounds != KEPT && i < to->rank; i++)
    to->dimensions[i].lower = lower_bounds == ONES;
}
