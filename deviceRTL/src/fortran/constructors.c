// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Array constructors whose values flang does not place itself.
#include "fortran/assignment.h"
#include "libc/malloc.h"

// flang gives it room on the stack.
struct constructor {
  struct descriptor *array; // allocated from the start if its size is known
  int64_t count, capacity;
  bool takes_length; // from its first value
};
_Static_assert(sizeof(struct constructor) <= 80, "flang's room for it");

EXTERN void _FortranAInitArrayConstructorVector(struct constructor *constructor,
                                                struct descriptor *array, bool takes_length,
                                                SOURCE_LINE) {
  *constructor =
      (struct constructor){array, 0, array->base ? extent_of(array, 0) : 0, takes_length};
}

static NOINLINE char *make_room(struct constructor *constructor, int64_t more) {
  struct descriptor *array = constructor->array;
  size_t used = constructor->count * array->element_size;
  constructor->count += more;
  if (!array->base || constructor->count > constructor->capacity) {
    constructor->capacity = 2 * constructor->count;
    char *larger = __ompwave_allocate_bytes(constructor->capacity * array->element_size);
    __ompwave_copy_element(larger, array->base, used);
    free(array->base);
    array->base = larger;
  }
  array->dimensions[0] = (struct dimension){1, constructor->count, (int64_t)array->element_size};
  return array->base + used;
}

EXTERN void _FortranAPushArrayConstructorValue(struct constructor *constructor,
                                               const struct descriptor *values) {
  struct descriptor *array = constructor->array;
  if (constructor->takes_length && !array->base)
    array->element_size = values->element_size;
  int64_t count = __ompwave_element_count(values);
  // For a moment the descriptor is that of the new elements alone.
  char *room = make_room(constructor, count), *base = array->base;
  array->base = room;
  array->dimensions[0].extent = count;
  __ompwave_construct(array, values);
  array->base = base;
  array->dimensions[0].extent = constructor->count;
}

EXTERN void _FortranAPushArrayConstructorSimpleScalar(struct constructor *constructor,
                                                      const char *value) {
  __ompwave_copy_element(make_room(constructor, 1), value, constructor->array->element_size);
}
