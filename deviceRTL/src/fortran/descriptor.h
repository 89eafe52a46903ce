// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How flang describes an array: the CFI_cdesc_t of the Fortran standard, and after it the type of a
// derived one. Elements are numbered from 0 in array element order, and so are dimensions.
#ifndef OMPWAVE_FORTRAN_DESCRIPTOR_H
#define OMPWAVE_FORTRAN_DESCRIPTOR_H

#include "core/stop.h"

// The parameters with which most entry points are told where they were called.
#define SOURCE_LINE const char *file, int line

enum { MOST_DIMENSIONS = 15, DESCRIPTOR_VERSION = 20240719 };
enum { IS_POINTER = 1, IS_ALLOCATABLE = 2 };
enum { HAS_ADDENDUM = 1 };

// The codes of integers follow each other by size, as do those of logicals of 2 bytes and more.
enum type_code {
  TYPE_INTEGER_1 = 7,
  TYPE_INTEGER_8 = 10,
  TYPE_LOGICAL_2 = 13,
  TYPE_LOGICAL_8 = 15,
  TYPE_REAL_4 = 27,
  TYPE_REAL_8 = 28,
  TYPE_COMPLEX_4 = 34,
  TYPE_COMPLEX_8 = 35,
  TYPE_LOGICAL_1 = 39,
  TYPE_CHARACTER = 40,
  TYPE_DERIVED = 42,
};

struct dimension {
  int64_t lower, extent;
  int64_t stride; // in bytes
};

// Only `rank` dimensions are there, so none is ever copied as a whole struct.
struct descriptor {
  char *base;
  size_t element_size;
  int32_t version;
  uint8_t rank;
  int8_t type;
  uint8_t attribute, flags;
  struct dimension dimensions[];
};
_Static_assert(sizeof(struct descriptor) == 24, "flang's CFI_cdesc_t");

struct derived_type;
struct addendum {
  const struct derived_type *type;
  int64_t length_parameter;
};

INLINE struct addendum *addendum_of(const struct descriptor *array) {
  return (struct addendum *)&array->dimensions[array->rank];
}

INLINE size_t descriptor_size(const struct descriptor *array) {
  return (size_t)((char *)(addendum_of(array) + (array->flags & HAS_ADDENDUM)) -
                  (const char *)array);
}

INLINE const struct derived_type *derived_type_of(const struct descriptor *array) {
  return array->flags & HAS_ADDENDUM ? addendum_of(array)->type : NULL;
}

INLINE int8_t integer_type(int kind) { return (int8_t)(TYPE_INTEGER_1 + __builtin_ctz(kind)); }

INLINE int64_t extent_of(const struct descriptor *array, int dimension) {
  return array->dimensions[dimension].extent;
}

INLINE void set_extent(struct descriptor *array, int dimension, int64_t extent) {
  array->dimensions[dimension] = (struct dimension){1, extent > 0 ? extent : 0, 0};
}

// For the argument DIM of an intrinsic.
INLINE int dimension_for(int dim, int rank) {
  if (dim < 1 || dim > rank)
    __ompwave_stop("the argument DIM of a Fortran intrinsic is no dimension of its array");
  return dim - 1;
}

DEVICE int64_t __ompwave_element_count(const struct descriptor *array);
// A scalar has every element.
DEVICE char *__ompwave_element(const struct descriptor *array, int64_t number);
DEVICE bool __ompwave_is_contiguous(const struct descriptor *array);
DEVICE void __ompwave_copy_element(char *to, const char *from, size_t size);

// Makes it an allocatable that is not allocated, and whose bounds are still to be set.
DEVICE void __ompwave_establish(struct descriptor *array, int8_t type, size_t element_size,
                                int rank);
DEVICE void __ompwave_establish_like(struct descriptor *array, const struct descriptor *model,
                                     int rank);
DEVICE void __ompwave_copy_descriptor(struct descriptor *to, const struct descriptor *from);
// Sets the strides, and gives the size in bytes: SIZE_MAX if there is no such number.
DEVICE size_t __ompwave_lay_out(struct descriptor *array);
// These two stop the kernel if the heap is full.
DEVICE void *__ompwave_allocate_bytes(size_t size);
DEVICE void __ompwave_allocate_elements(struct descriptor *array);

// The elements that differ only in one subscript: number `first`, and every `step`-th after it.
struct line {
  int64_t first, step, length;
};
// They are numbered as the elements of an array that lacks the dimension.
DEVICE struct line __ompwave_line(const struct descriptor *array, int dimension, int64_t number);
// Gives an established result an element for each line.
DEVICE void __ompwave_allocate_for_lines(struct descriptor *result, const struct descriptor *array,
                                         int dimension);

#endif
