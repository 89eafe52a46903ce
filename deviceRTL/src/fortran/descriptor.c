// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds the elements of an array, and makes descriptors.
#include "fortran/descriptor.h"

#include "libc/malloc.h"

DEVICE int64_t __ompwave_element_count(const struct descriptor *array) {
  int64_t count = 1;
#pragma nounroll
  for (int i = 0; i < array->rank; i++)
    count *= extent_of(array, i);
  return count;
}

DEVICE NOINLINE char *__ompwave_element(const struct descriptor *array, int64_t number) {
  char *element = array->base;
#pragma nounroll
  for (int i = 0; i < array->rank; i++) {
    int64_t extent = extent_of(array, i);
    int64_t above = number < extent ? 0 : (int64_t)((uint64_t)number / (uint64_t)extent);
    element += (number - above * extent) * array->dimensions[i].stride;
    number = above;
  }
  return element;
}

DEVICE bool __ompwave_is_contiguous(const struct descriptor *array) {
  int64_t stride = (int64_t)array->element_size;
  bool has_gaps = false;
#pragma nounroll
  for (int i = 0; i < array->rank; i++) {
    has_gaps |= extent_of(array, i) != 1 && array->dimensions[i].stride != stride;
    stride *= extent_of(array, i);
  }
  return !has_gaps || stride == 0;
}

DEVICE NOINLINE void __ompwave_copy_element(char *to, const char *from, size_t size) {
  typedef uint32_t __attribute__((may_alias)) word;
  if (((uintptr_t)to | (uintptr_t)from | size) % sizeof(word) == 0) {
#pragma nounroll
    for (size_t i = 0; i < size / sizeof(word); i++)
      ((word *)to)[i] = ((const word *)from)[i];
  } else {
#pragma nounroll
    for (size_t i = 0; i < size; i++)
      to[i] = from[i];
  }
}

DEVICE void __ompwave_establish(struct descriptor *array, int8_t type, size_t element_size,
                                int rank) {
  *array = (struct descriptor){.element_size = element_size,
                               .version = DESCRIPTOR_VERSION,
                               .rank = (uint8_t)rank,
                               .type = type,
                               .attribute = IS_ALLOCATABLE};
}

DEVICE void __ompwave_establish_like(struct descriptor *array, const struct descriptor *model,
                                     int rank) {
  const struct derived_type *type = derived_type_of(model);
  __ompwave_establish(array, model->type, model->element_size, rank);
  if (type) {
    array->flags = HAS_ADDENDUM;
    *addendum_of(array) = (struct addendum){type, 0};
  }
}

DEVICE void __ompwave_copy_descriptor(struct descriptor *to, const struct descriptor *from) {
  __ompwave_copy_element((char *)to, (const char *)from, descriptor_size(from));
}

DEVICE size_t __ompwave_lay_out(struct descriptor *array) {
  size_t size = array->element_size;
#pragma nounroll
  for (int i = 0; i < array->rank; i++) {
    array->dimensions[i].stride = (int64_t)size;
    if (__builtin_mul_overflow(size, (size_t)extent_of(array, i), &size))
      size = SIZE_MAX;
  }
  return size;
}

// An array with no elements is still allocated.
DEVICE NOINLINE void *__ompwave_allocate_bytes(size_t size) {
  void *bytes = malloc(size ? size : 1);
  if (!bytes)
    __ompwave_stop_heap_full(size, "a Fortran array");
  return bytes;
}

DEVICE NOINLINE void __ompwave_allocate_elements(struct descriptor *array) {
  array->base = __ompwave_allocate_bytes(__ompwave_lay_out(array));
}

DEVICE NOINLINE struct line __ompwave_line(const struct descriptor *array, int dimension,
                                           int64_t number) {
  int64_t step = 1, length = extent_of(array, dimension);
#pragma nounroll
  for (int i = 0; i < dimension; i++)
    step *= extent_of(array, i);
  int64_t above = (int64_t)((uint64_t)number / (uint64_t)step);
  return (struct line){number + above * step * (length - 1), step, length};
}

DEVICE void __ompwave_allocate_for_lines(struct descriptor *result, const struct descriptor *array,
                                         int dimension) {
#pragma nounroll
  for (int i = 0; i < result->rank; i++)
    set_extent(result, i, extent_of(array, i + (i >= dimension)));
  __ompwave_allocate_elements(result);
}
